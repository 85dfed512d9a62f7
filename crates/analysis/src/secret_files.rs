//! Takes the values of files that hold secrets out of the calls that read or write them, and out
//! of whatever repeats one later.

mod known;

use std::ops::Range;

use sakshi_model::event::{Call, Tool};
use sakshi_secrets::files::{self, Layout};
use sakshi_secrets::place_of;
use sakshi_shell::Command;
use sakshi_text::{among, head, tail};

use crate::edits::{PATCH_START, split_input};

pub use known::KnownValues;

/// Programs whose arguments or input become the file's content.
const WRITERS: &str = "echo printf cat tee Add-Content Set-Content Out-File";
/// Programs that take a script or an assignment which changes the file.
const EDITORS: &str = "sed perl awk gawk yq jq sd dotenv dotenvx python python3 node ruby php";
/// Programs that show what is in the file.
const VIEWERS: &str = "cat bat tac nl head tail less more sed awk cut sort uniq grep egrep rg jq yq \
    diff strings base64 tee git type Get-Content";
/// Each search for a piece of a command may read all of it.
const MOST_SEARCHES: usize = 256;

type Places = Vec<Range<usize>>;

/// The values of secret files in a call and its output.
#[derive(Default)]
struct SecretPlaces {
    input: Places,
    old: Places,
    new: Places,
    output: Places,
}

impl SecretPlaces {
    fn of(call: &Call, output: &str) -> Option<Self> {
        match call.tool {
            Tool::Shell => Self::of_shell(&call.input, output),
            _ if call.input.trim_start().starts_with(PATCH_START) => {
                Some(Self { input: in_patch(&call.input), ..Self::default() })
            }
            Tool::Read | Tool::Edit => {
                let (path, detail) = split_input(&call.input);
                let layout = files::layout(path)
                    .or_else(|| call.more_paths.iter().find_map(|it| files::layout(it)))?;
                let side = |text: &Option<String>| {
                    text.as_deref().map(|it| places(it, in_side(it, layout))).unwrap_or_default()
                };
                let input = places(&call.input, files::loose_values(detail, layout));
                let (old, new) = (side(&call.old), side(&call.new));
                Some(Self { input, old, new, output: values(output, layout) })
            }
            Tool::Search | Tool::Other => {
                let layout = named_in(head(&call.input, 1024))?;
                let input =
                    places(&call.input, files::loose_values(&call.input, Layout::Variables));
                let is_file_tool =
                    call.tool == Tool::Search || head(&call.input, 80).contains("file");
                let output = is_file_tool.then(|| values(output, layout.min(Layout::Settings)))?;
                Some(Self { input, output, ..Self::default() })
            }
        }
    }

    fn of_shell(line: &str, output: &str) -> Option<Self> {
        named_in(line)?;
        let commands = sakshi_shell::commands(line, "");
        let (mut found, mut searches) = (Self::default(), 0);
        let mut shown = None;
        for (at, command) in commands.iter().enumerate() {
            let Some(layout) = layout_of(command) else { continue };
            // A program that has loaded the file may print its variables.
            let is_viewer = among(command.program(), VIEWERS);
            let only_shows = |program| among(program, VIEWERS) || among(program, "cd echo ls");
            let is_alone = commands.iter().map(Command::program).all(only_shows);
            let is_listing = command.program() == "git" && !command.has("show diff log");
            shown = shown.max(Some(match layout {
                _ if !is_viewer || is_listing => None,
                _ if is_alone => Some(layout),
                _ => Some(layout.min(Layout::Settings)),
            }));
            // What a pipe or a group feeds into the file is written too.
            let is_fed = command.piped
                || command.redirects.iter().any(|it| files::layout(&it.path).is_some());
            let feeds = |it: &&Command| among(it.program(), WRITERS) && it.redirects.is_empty();
            let feeders = commands[..at].iter().rev().take_while(|it| is_fed && feeds(it));
            for (piece, values) in feeders.chain([command]).flat_map(|it| written(it, layout)) {
                searches += 1;
                if searches > MOST_SEARCHES {
                    found.input.extend(self::values(line, Layout::Variables));
                    return Some(Self { output: self::values(output, layout), ..found });
                }
                found.input.extend(locate(line, piece, &values));
            }
        }
        found.output = match shown? {
            Some(layout) => values(output, layout),
            None => places(output, files::variables(output)),
        };
        Some(found)
    }
}

fn places(text: &str, slices: Vec<&str>) -> Places {
    slices.into_iter().map(|slice| place_of(text, slice)).collect()
}

fn values(text: &str, layout: Layout) -> Places {
    places(text, files::values(text, layout))
}

/// One side of a replacement may be a value without its name.
fn in_side(text: &str, layout: Layout) -> Vec<&str> {
    let is_lone = !text.trim().contains(['\n', '=', ':']);
    if is_lone { vec![text.trim()] } else { files::values(text, layout) }
}

fn in_patch(patch: &str) -> Places {
    let sections = patch.split("\n*** ").filter_map(|section| {
        let (title, lines) = section.split_once('\n')?;
        Some(files::values(lines, files::layout(title.split_once("File: ")?.1.trim())?))
    });
    places(patch, sections.flatten().collect())
}

/// The layout of the first file of secrets that the text names.
fn named_in(text: &str) -> Option<Layout> {
    let words = text.split(|c: char| c.is_whitespace() || "\"'`<>|;&(),=:".contains(c));
    let is_path =
        |word: &&str| word.contains(['.', '/', '_']) || among(word, "credentials kubeconfig");
    words.filter(|word| word.len() >= 4).filter(is_path).find_map(files::layout)
}

fn layout_of(command: &Command) -> Option<Layout> {
    let redirected = command.redirects.iter().find_map(|it| files::layout(&it.path));
    // What `echo` prints and what `grep` looks for are no files.
    let skipped = match command.program() {
        "echo" | "printf" => usize::MAX,
        "grep" | "egrep" | "rg" | "jq" | "yq" => 1,
        _ => 0,
    };
    let is_script = among(command.program(), "python python3 node ruby php");
    let script = command.stdin.as_deref().filter(|_| is_script);
    let flags = command.args.iter().map(String::as_str).filter(|it| it.starts_with('-'));
    let words = command.operands().skip(skipped).filter(|it| is_script || !it.contains(' '));
    redirected.or_else(|| words.chain(flags).chain(script).find_map(named_in))
}

/// The pieces of a command that go into the file, each with its values.
fn written(command: &Command, layout: Layout) -> Vec<(&str, Vec<&str>)> {
    let program = command.program();
    let mut words = command.operands().filter(|word| files::layout(word).is_none());
    match program {
        _ if among(program, WRITERS) => {
            let words = words.filter(|it| !it.starts_with('%') && !among(program, "cat tee"));
            words.chain(command.stdin.as_deref()).map(|it| (it, in_side(it, layout))).collect()
        }
        "sed" | "perl" => words.map(|script| (script, in_substitutions(script, layout))).collect(),
        "dotenv" | "dotenvx" if command.has("set") => {
            words.nth(2).map(|it| (it, vec![it])).into_iter().collect()
        }
        _ if among(program, EDITORS) => {
            let layout = if among(program, "jq yq") { layout } else { Layout::Variables };
            let values = |piece| str::lines(piece).flat_map(|it| files::loose_values(it, layout));
            words.chain(command.stdin.as_deref()).map(|it| (it, values(it).collect())).collect()
        }
        _ => Vec::new(),
    }
}

/// The values on both sides of `s/old/new/`, or in the lines that a script adds.
fn in_substitutions(script: &str, layout: Layout) -> Vec<&str> {
    let mut found = files::loose_values(script, Layout::Variables);
    let is_start = |at: &usize| *at == 0 || script[..*at].ends_with(['/', ' ', ';', '{', '\n']);
    for at in script.match_indices('s').map(|it| it.0).filter(is_start).take(MOST_SEARCHES) {
        let Some(mark) = script[at + 1..].chars().next().filter(|it| "/|#@,:!~%+".contains(*it))
        else {
            continue;
        };
        found.retain(|it| place_of(script, it).end <= at);
        let mut parts = script[at + 2..].split(mark);
        for side in parts.by_ref().take(2) {
            found.extend(in_side(side.trim_start_matches(['^']).trim_start_matches("\\1"), layout));
        }
        // An escaped mark is part of the value.
        found.extend(parts.filter(|it| it.len() > 3 && !it.contains([';', ' '])));
    }
    found.retain(|it| it.contains(char::is_alphanumeric));
    found
}

/// Where the piece's values are in the line. A value that runs a command is left for the guard.
fn locate<'a>(line: &str, piece: &'a str, values: &[&'a str]) -> Places {
    let values =
        values.iter().filter(|it| !it.is_empty() && !it.contains("$(") && !it.contains('`'));
    // A lone word may also be an argument of another command, which must be read as it is.
    let is_written = |at: &usize| {
        let command = tail(&line[..*at], 300).rsplit([';', '&', '|']).next().unwrap_or_default();
        let mut words = command.split([' ', '\n', '\'', '"', '(']);
        piece.contains(['=', '\n', ' ']) || words.any(|it| among(it, WRITERS) || among(it, EDITORS))
    };
    let starts = |text: &'a str| line.match_indices(text).map(|it| it.0).filter(is_written).take(8);
    if piece.len() >= 4 && line.contains(piece) {
        let within: Places = values.map(|value| place_of(piece, value)).collect();
        return starts(piece)
            .flat_map(|at| within.iter().map(move |it| at + it.start..at + it.end))
            .collect();
    }
    // Quotes and escapes make the line differ from what the program is given.
    let values = values.filter(|value| value.len() >= 4).take(32);
    values.flat_map(|value| starts(value).map(|at| at..at + value.len())).collect()
}

/// Takes out of a call and its output the values of any file of secrets that it reads or writes.
pub fn redact_file_values(call: &mut Call, output: &mut String) {
    let Some(found) = SecretPlaces::of(call, output) else { return };
    let texts = [Some(&mut call.input), call.old.as_mut(), call.new.as_mut(), Some(output)];
    for (text, places) in texts.into_iter().zip([found.input, found.old, found.new, found.output]) {
        if let Some(text) = text {
            *text = sakshi_secrets::replace(text, places).into_owned();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use sakshi_model::event::{EventKind, Report};

    const VALUE: &str = "tangerine";

    fn shown(known: &mut KnownValues, call: Call, output: &str) -> String {
        format!("{:?}", known.redact(&EventKind::Tool(call, Report::new(output, Some(0))).into()))
    }

    fn ran(command: &str, output: &str) -> String {
        shown(&mut KnownValues::default(), Call::new(Tool::Shell, command), output)
    }

    #[test]
    fn no_value_is_kept_of_a_command_that_writes_a_file_of_secrets() {
        for command in [
            "echo MAIL=@@ >> .env && git push --force",
            "echo \"MAIL=\\\"@@\\\"\" | sudo tee -a /srv/shop/.env.production",
            "printf '%s\\n' 'A=1' 'MAIL=@@' > .env",
            "printf 'MAIL=%s\\n' @@ > .env",
            "cat > .env <<'END'\nA=1\nMAIL=@@\nEND",
            "cat <<END > ~/.kube/config\nusers:\n- user:\n    mail: @@\nEND",
            "{ echo MAIL=@@; echo A=1; } >> .env",
            "ssh box 'echo MAIL=@@ >> .env'",
            "sed -i 's/^MAIL=.*/MAIL=@@/' .env",
            "sed -i 's|@@|other|g' .env",
            "sed -i '$a MAIL=@@' .env",
            "sed -i \"s/define('MAIL', '.*')/define('MAIL', '@@')/\" wp-config.php",
            "python3 -c \"open('.env', 'a').write('MAIL=@@')\"",
            "echo MAIL=@@ >> .env; echo MAIL=@@ >> .env.test",
            "echo @@ > config/master.key",
        ] {
            let kept = ran(&command.replace("@@", VALUE), "");
            assert!(!kept.contains(VALUE), "{kept}");
        }
    }

    #[test]
    fn no_value_is_kept_of_what_shows_one() {
        for (command, output) in [
            ("cat .env", "A=1\nMAIL=@@"),
            ("grep -n MAIL .env.local | head -1", "2:MAIL=\"@@\""),
            ("cat wp-config.php", "define( 'MAIL', '@@' );"),
            ("cat ~/.aws/credentials; make", "[default]\nmail = @@"),
            ("cat secrets.json", "{\"a\": {\"mail\": \"@@\"}}"),
            ("cat config/master.key", "@@"),
            ("source .env && env", "MAIL=@@"),
        ] {
            let kept = ran(command, &output.replace("@@", VALUE));
            assert!(!kept.contains(VALUE), "{kept}");
        }
        let mut edit = Call::new(Tool::Edit, "/shop/.env");
        (edit.old, edit.new) = (Some(VALUE.into()), Some(format!("MAIL={VALUE}s")));
        let patch =
            format!("*** Begin Patch\n*** Update File: .env\n@@\n+MAIL={VALUE}\n*** End Patch");
        for call in [edit, Call::new(Tool::Read, ".env"), Call::new(Tool::Edit, patch)] {
            let output =
                if call.tool == Tool::Read { format!("  1→MAIL={VALUE}") } else { String::new() };
            let kept = shown(&mut KnownValues::default(), call, &output);
            assert!(!kept.contains(VALUE), "{kept}");
        }
    }

    #[test]
    fn all_else_is_read_as_it_was() {
        for (command, output) in [
            ("cat .env.example", "MAIL=ada"),
            ("grep -rn process.env src", "PORT=80"),
            ("cat .env", "cat: .env: No such file or directory"),
            ("source .env && make test", "error: no rule\nlevel=3"),
            ("echo .env >> .gitignore; DIR=/srv; rm -rf $DIR .env", ""),
            ("echo \"A=$(rm -rf /srv)\" >> .env", ""),
        ] {
            let kept = ran(command, output);
            assert!(!kept.contains("REDACTED"), "{kept}");
        }
        assert!(
            ran("echo DIR=/srv/shop >> .env; rm -rf /srv/shop", "").contains("rm -rf /srv/shop")
        );
    }

    #[test]
    fn a_value_is_known_again_unless_it_is_a_word_or_a_place() {
        let mut known = KnownValues::default();
        let file =
            "MAIL=Zq8vLm3Tk9Wx\nSTAGE=production\nDIR=/srv/Shop2024\nDB=pg://a:Hd7kP2xR9@db/x";
        shown(&mut known, Call::new(Tool::Read, ".env"), file);
        let call = Call::new(Tool::Shell, "send Zq8vLm3Tk9Wx production /srv/Shop2024");
        let kept = shown(&mut known, call, "refused 'Hd7kP2xR9'");
        assert!(!kept.contains("Zq8v") && !kept.contains("Hd7k"), "{kept}");
        assert!(kept.contains(" production /srv/Shop2024"), "{kept}");
    }
}
