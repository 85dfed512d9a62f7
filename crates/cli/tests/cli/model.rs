use insta::assert_snapshot;

use crate::sandbox::Sandbox;

#[test]
fn a_card_shows_the_graph_and_can_be_drawn() {
    let sandbox = Sandbox::new();
    assert_snapshot!(sandbox.run(&["model", "show", "absence", "--html", "card.html"]).ok());
    assert!(std::fs::read_to_string(sandbox.project().join("card.html")).unwrap().contains("<svg"));
    assert_eq!(
        sandbox.run(&["model", "show", "absence", "--json"]).json_lines()[0]["edges"][0]["to"],
        "s"
    );
}

#[test]
fn a_check_points_at_each_line_and_fails() {
    let sandbox = Sandbox::new();
    let sound = sandbox.run(&["study", "absence", "--print"]).ok().stdout;
    sandbox.write("models/edge.md", sound.replace("s>A", "s=>\u{1b}A"));
    sandbox.write("models/notes.md", "Not a model");
    sandbox.write("models/setting.md", sound.replace("hazard: 0.3", "hazard: 3"));
    sandbox.write("models/sum.md", sound.replace("(0.6, 0.4)", "(0.6, 0.5)"));
    sandbox.write("models/typo.md", format!("{sound}hazzard: 0.5\n"));
    assert_snapshot!(sandbox.run(&["model", "check", "models"]));
    assert_eq!(
        sandbox.feed(&["model", "check", "--json"], &sound).ok().json_lines()[0]["admitted"],
        true
    );
}

#[test]
fn a_mistyped_first_heading_does_not_hide_a_model_in_a_folder() {
    let sandbox = Sandbox::new();
    let text = sandbox.run(&["study", "absence", "--print"]).ok().stdout;
    sandbox.write("ms/a.md", &text);
    sandbox.write("ms/notes.md", "## Time\n## Connections\n");
    sandbox.run(&["model", "check", "ms"]).ok();
    sandbox.write("ms/bad.md", text.replace("GNNSection", "GNNSecton"));
    let ran = sandbox.run(&["model", "check", "ms"]);
    assert!(ran.code == Some(1) && ran.stdout.contains("bad.md:1: the section"), "{ran}");
}
