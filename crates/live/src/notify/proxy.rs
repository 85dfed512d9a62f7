//! Which proxy a request goes through, by curl's rules. ureq's own differ: it prefers `ALL_PROXY`,
//! passes over a value that it cannot read, and knows neither spaces nor ranges in `NO_PROXY`.

use std::net::IpAddr;

use ipnet::IpNet;
use ureq::Proxy;
use ureq::http::Uri;

use crate::Variables;

/// The variable that applies and its proxy. A value may hold a password, so no error quotes one.
pub fn choose(url: &Uri, variables: &Variables) -> Result<Option<(&'static str, Proxy)>, String> {
    let first =
        |names: &[&'static str]| names.iter().find_map(|it| Some((*it, variables.get(*it)?)));
    let (chosen, usual_port) = match url.scheme_str() {
        Some("https") => (first(&["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"]), 443),
        // Not `HTTP_PROXY`, which a web server sets from a request's header.
        _ => (first(&["http_proxy", "all_proxy", "ALL_PROXY"]), 80),
    };
    let (host, port) = (url.host().unwrap_or_default(), url.port_u16().unwrap_or(usual_port));
    let exempt = first(&["no_proxy", "NO_PROXY"]).map_or("", |(_, list)| list);
    let mut entries = exempt.split([',', ' ', '\t']);
    let Some((name, value)) = chosen.filter(|_| !entries.any(|it| covers(it, host, port))) else {
        return Ok(None);
    };
    let has_sound_port = |proxy: &Proxy| {
        let after_host =
            proxy.uri().authority().and_then(|it| it.as_str().rsplit(['@', ']']).next());
        proxy.uri().port_u16().is_some() || after_host.is_some_and(|it| !it.contains(':'))
    };
    let proxy = Proxy::new(value.trim()).ok().filter(has_sound_port).ok_or_else(|| {
        format!("{name} is not the URL of a proxy: http, https, socks4, socks4a, socks5 or socks5h")
    })?;
    Ok(Some((name, proxy)))
}

/// An entry is `*`, a range, or an address or a domain with or without a port.
fn covers(entry: &str, host: &str, port: u16) -> bool {
    let address = |text: &str| text.trim_matches(['[', ']']).parse::<IpAddr>().ok();
    if let Ok(range) = entry.parse::<IpNet>() {
        return address(host).is_some_and(|host| range.contains(&host));
    }
    let entry = match entry.rsplit_once(':').filter(|_| address(entry).is_none()) {
        Some((name, only)) if only.parse() == Ok(port) => name,
        Some(_) => return false,
        None => entry,
    };
    if entry == "*" || address(host).is_some() {
        return entry == "*" || address(entry) == address(host);
    }
    let domain = entry.trim_start_matches("*.").trim_matches('.').to_lowercase();
    let host = host.trim_end_matches('.').to_lowercase();
    host.strip_suffix(&domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

#[cfg(test)]
mod tests {
    use super::choose;

    fn chosen(url: &str, variables: &[(&str, &str)]) -> Result<Option<&'static str>, String> {
        let variables = variables.iter().map(|(name, value)| (name.to_string(), value.to_string()));
        Ok(choose(&url.parse().unwrap(), &variables.collect())?.map(|(name, _)| name))
    }

    #[test]
    fn a_schemes_own_variable_goes_first_and_lower_case_before_upper() {
        let mut set = Vec::from_iter(
            ["https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"]
                .map(|name| (name, "proxy:3128")),
        );
        for (https, http) in [
            ("https_proxy", "http_proxy"),
            ("HTTPS_PROXY", "http_proxy"),
            ("all_proxy", "http_proxy"),
            ("all_proxy", "all_proxy"),
            ("all_proxy", "all_proxy"),
            ("ALL_PROXY", "ALL_PROXY"),
        ] {
            assert_eq!(chosen("https://a.test", &set), Ok(Some(https)));
            assert_eq!(chosen("http://a.test", &set), Ok(Some(http)));
            set.remove(0);
        }
        assert_eq!(chosen("http://a.test", &[("HTTPS_PROXY", "proxy:3128")]), Ok(None));
    }

    #[test]
    fn no_proxy_has_spaces_domains_ports_and_ranges() {
        for (list, host, is_exempt) in [
            ("one.test, two.test", "two.test", true),
            ("one.test two.test", "a.TWO.test.", true),
            (".two.test", "two.test", true),
            ("*.two.test", "a.two.test", true),
            ("two.test,,", "nottwo.test", false),
            ("two.test:8443", "two.test:8443", true),
            ("two.test:443", "two.test", true),
            ("two.test:8443", "two.test", false),
            ("10.0.0.0/8", "10.1.2.3", true),
            ("10.0.0.0/8", "11.1.2.3", false),
            ("2.3", "10.1.2.3", false),
            ("::1", "[::1]:8443", true),
            ("[::1]:8443", "[::1]:8443", true),
            ("fd00::/8", "[fd12::1]", true),
            ("*", "10.1.2.3", true),
        ] {
            let set = [("ALL_PROXY", "proxy:3128"), ("NO_PROXY", list)];
            let proxy = chosen(&format!("https://{host}/"), &set).unwrap();
            assert_eq!(proxy.is_none(), is_exempt, "{list} {host}");
        }
    }
}
