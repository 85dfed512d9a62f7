//! A token or a URL that is not listed as secret would be printed by `sakshi policy`.
#![cfg(test)]

#[test]
fn every_field_that_holds_a_secret_is_listed_as_one() {
    let mut fields = Vec::new();
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap() {
        let path = file.unwrap().path();
        let table = path.file_stem().unwrap().to_str().unwrap();
        let source = std::fs::read_to_string(&path).unwrap_or_default();
        for (name, kind) in source.lines().filter_map(|line| line.split_once(": ")) {
            if kind.strip_suffix(',').is_some_and(|it| it.trim_end_matches('>').ends_with("Secret"))
            {
                fields.push(format!("{table}.{}", name.rsplit(' ').next().unwrap()));
            }
        }
    }
    let mut listed = sakshi_policy::SECRET_KEYS.map(|(table, key)| format!("{table}.{key}"));
    fields.sort();
    listed.sort();
    assert_eq!(fields, listed);
}
