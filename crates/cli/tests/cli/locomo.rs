//! Recall on LoCoMo, through `memory import` and `memory recall`.

use std::fs;

use serde_json::Value;

use crate::sandbox::Sandbox;
use crate::shared_data::shared;

struct Conversation {
    store: Sandbox,
    queries: Vec<Value>,
}

/// The relevance of each hit, and the share of the query's evidence that it is.
type Hits = Vec<(f64, f64)>;

fn conversations() -> Vec<Conversation> {
    let folder = fs::read_dir(shared("data/locomo")).unwrap();
    let mut files: Vec<_> = folder.map(|it| it.unwrap().path().display().to_string()).collect();
    files.retain(|file| file.ends_with(".memories.jsonl"));
    files.sort();
    assert!(files.len() >= 2);
    let load = |file: &String| {
        let store = Sandbox::new();
        store.run(&["memory", "import", file]).ok();
        let queries = fs::read_to_string(file.replace(".memories.", ".queries.")).unwrap();
        let queries = queries.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        Conversation { store, queries }
    };
    files.iter().map(load).collect()
}

fn ask(store: &Sandbox, query: &Value, flags: &[&str]) -> Hits {
    let recall = ["memory", "recall", "--json", "--query", query["query"].as_str().unwrap()];
    let answer = store.run(&[&recall, flags].concat()).ok().json_lines().remove(0);
    let relevant = query["relevant"].as_array().unwrap();
    let worth = |hit: &Value| f64::from(relevant.contains(&hit["id"])) / relevant.len() as f64;
    let hits = answer["results"].as_array().unwrap().iter();
    hits.map(|hit| (hit["relevance"].as_f64().unwrap(), worth(hit))).collect()
}

fn ask_all(conversations: &[Conversation], flags: &[&str]) -> Vec<Hits> {
    let each = |it: &Conversation| -> Vec<_> {
        it.queries.iter().map(|query| ask(&it.store, query, flags)).collect()
    };
    conversations.iter().flat_map(each).collect()
}

fn recall_at(k: usize, answers: &[Hits]) -> f64 {
    let found: f64 = answers.iter().flat_map(|hits| hits.iter().take(k)).map(|hit| hit.1).sum();
    let recall = found / answers.len() as f64;
    println!("recall@{k} {recall:.3} over {} queries", answers.len());
    recall
}

#[test]
#[ignore = "needs the shared data"]
fn recall_without_a_model_meets_its_targets_and_relevance_means_something() {
    let conversations = conversations();
    let answers = ask_all(&conversations, &[]);
    assert!(recall_at(10, &answers) >= 0.70);
    assert!(recall_at(5, &answers) >= 0.59);

    let precision = [0.0..0.3, 0.3..0.45, 0.45..0.8, 0.8..1.0].map(|band| {
        let within: Vec<_> = answers.iter().flatten().filter(|hit| band.contains(&hit.0)).collect();
        let share = within.iter().filter(|hit| hit.1 > 0.0).count() as f64 / within.len() as f64;
        println!("relevance {band:?}: {share:.3} of {} hits are evidence", within.len());
        share
    });
    assert!(precision.is_sorted());

    let confident = |answers: &[Hits]| {
        let sure = answers.iter().filter(|hits| hits.first().is_some_and(|best| best.0 >= 0.45));
        sure.count() as f64 / answers.len() as f64
    };
    let elsewhere = conversations.iter().zip(conversations.iter().cycle().skip(1));
    let astray =
        elsewhere.flat_map(|(own, other)| own.queries.iter().map(|it| ask(&other.store, it, &[])));
    let (own, astray) = (confident(&answers), confident(&astray.collect::<Vec<_>>()));
    println!("confident: {own:.3} in their own conversation, {astray:.3} in another");
    assert!(astray < 0.1 && own > 4.0 * astray);
}

#[cfg(feature = "embeddings")]
#[test]
#[ignore = "needs the shared data, and downloads the model"]
fn recall_with_embeddings_meets_its_target() {
    let notes = Sandbox::new();
    let car = notes.keep("The automobile would not start because its battery was flat", &[]);
    notes.keep("Releases are cut from the main branch", &[]);
    let mut download = notes.command(&["memory", "recall", "--embeddings", "anything"]);
    let network = ["HF_ENDPOINT", "HTTPS_PROXY", "SSL_CERT_DIR", "SSL_CERT_FILE"];
    download.envs(network.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
    notes.finish(download, "").ok();
    assert!(notes.recalled("car trouble", &[]).is_empty());
    assert_eq!(notes.recalled("car trouble", &["--embeddings"]), [car]);
    assert!(notes.recalled("sourdough recipe", &["--embeddings"]).is_empty());

    let model = notes.sakshi_home().join("models/sentence-transformers/all-MiniLM-L6-v2");
    let answers = ask_all(&conversations(), &["--model", model.to_str().unwrap()]);
    assert!(recall_at(10, &answers) >= 0.74);
    assert!(recall_at(5, &answers) >= 0.59);
}
