//! A rule file in prose.
#![no_main]

use sakshi_rules::Effect;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for order in sakshi_instructions::read(text).orders {
        assert!((1..=text.split(['\n', '\r']).count()).contains(&order.line));
        assert!(!order.text.contains(char::is_control));
        for rule in order.rules {
            assert_eq!(rule.check(), Ok(()));
            assert_ne!(rule.effect, Effect::Ask);
        }
    }
});
