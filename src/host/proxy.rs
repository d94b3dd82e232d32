//! Which proxy the environment names for a URL. The HTTP client's own reading passes over what it cannot use, and
//! would then connect directly.

use url::Url;

/// Fails with a reason that does not quote the variable, which may hold a password.
pub fn for_url(url: &Url) -> Result<Option<Url>, String> {
    let own = format!("{}_proxy", url.scheme());
    let Some((name, value)) = variable(&own).or_else(|| variable("all_proxy")) else { return Ok(None) };
    if variable("no_proxy").is_some_and(|(_, hosts)| hosts.split(',').any(|entry| exempts(entry, url))) {
        return Ok(None);
    }
    let address = if value.contains("://") { value } else { format!("http://{value}") };
    match Url::parse(&address) {
        Ok(proxy) if matches!(proxy.scheme(), "http" | "https") => Ok(Some(proxy)),
        Ok(proxy) => Err(format!("`{name}` names a {} proxy, and only HTTP and HTTPS proxies work", proxy.scheme())),
        Err(error) => Err(format!("`{name}` is no URL: {error}")),
    }
}

/// Its name as it is set, and its value unless that is empty. Lower case wins.
fn variable(name: &str) -> Option<(String, String)> {
    let read = |name: String| std::env::var(&name).ok().map(|value| (name, value.trim().to_owned()));
    read(name.to_owned()).or_else(|| read(name.to_ascii_uppercase())).filter(|(_, value)| !value.is_empty())
}

/// Whether an entry of `no_proxy` names the URL's host or a domain around it, with or without the port.
fn exempts(entry: &str, url: &Url) -> bool {
    let entry = entry.trim().to_ascii_lowercase();
    let host = url.host_str().unwrap_or_default();
    if let Some(start) = entry.strip_suffix('*') {
        return host.starts_with(start);
    }
    if entry.ends_with('.') {
        return host.starts_with(&entry);
    }
    let domain = format!(".{}", entry.trim_start_matches(['*', '.']));
    let with_port = format!("{host}:{}", url.port_or_known_default().unwrap_or_default());
    [host, host.trim_matches(['[', ']']), &with_port].iter().any(|name| format!(".{name}").ends_with(&domain))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_of_no_proxy_covers_whole_names_only() {
        let url = Url::parse("https://files.example.test/a").unwrap();
        for entry in ["*", " Example.test", ".example.test", "*.test", "files.*", "files.example.test:443"] {
            assert!(exempts(entry, &url), "{entry}");
        }
        for entry in ["", "ample.test", "files.example.test:80", "files.example"] {
            assert!(!exempts(entry, &url), "{entry}");
        }
    }
}
