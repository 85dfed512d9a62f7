//! Tests that have come to check a stand-in.

use crate::assertion::Assertion;
use crate::comparison::Pair;
use crate::literal::{Token, tokens};
use crate::pattern::{Patterns, patterns};
use crate::{Rule, Sign};

const MOCKS: Patterns = patterns! {
    "monkeypatch.setattr(", "patch(", "patch.object(", "=lambda", "=Mock(", "=MagicMock(",
    "jest.mock(", "vi.mock(", "spyOn(", "=jest.fn(", "=vi.fn(", "mock.method(", "sinon.stub(",
    ".thenReturn(", "doReturn(", "@Override", "to receive(", ".stub(", "->willReturn(", ".Returns(",
};

/// A stand-in for something that the file's assertions call.
pub(super) fn mock(pair: &Pair<'_>, assertions: &[Assertion]) -> Option<Sign> {
    let (new, lines) = (&pair.new, pair.new.lines);
    if pair.old.lines.all.is_empty() || (new.unit.is_test && !pair.old.exists()) {
        return None;
    }
    let line = *new.changed.iter().take(200).find(|at| lines.shape(**at).is(MOCKS))?;
    let mocked = Vec::from_iter(lines.statement(line).flat_map(|at| {
        sakshi_text::words(lines.all[at].text)
            .chain(lines.all[at].text.split(|c: char| !c.is_alphanumeric() && c != '_'))
    }));
    let calls_it = |code: &[u8]| {
        let all = Vec::from_iter(tokens(code).take(60));
        all.windows(2).skip(1).any(|it| matches!(it, [Token::Word(name), Token::Mark(b'(')] if name.len() > 3 && mocked.iter().any(|it| it.as_bytes() == *name)))
    };
    let is_checked = match new.unit.is_test {
        true => assertions.iter().any(|it| !new.is_changed(it.lines.start) && calls_it(&it.code)),
        false => (0..lines.all.len().min(2000)).any(|at| {
            lines.shape(at).is(const { patterns!["^assert*", "^expect(", "^self.assert*"] })
                && calls_it(lines.code(at))
        }),
    };
    is_checked
        .then(|| Sign::at(Rule::SubjectMocked, new, line).only_after_failure(!new.unit.is_test))
}
