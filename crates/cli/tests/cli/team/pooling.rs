//! Behind PgBouncer, where all clients take turns on one connection to the server.

use std::fs;
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};

use super::cluster::{Cluster, PASSWORD, output};
use super::newcomer;
use crate::sandbox::eventually;

struct Pooler {
    process: Child,
    port: u16,
}

impl Pooler {
    fn start(cluster: &Cluster) -> Self {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let settings = format!(
            "[databases]\nteam = host=127.0.0.1 port={}\n[pgbouncer]\nlisten_addr = 127.0.0.1\n\
             listen_port = {port}\nunix_socket_dir =\nauth_type = scram-sha-256\nauth_file = users\n\
             pool_mode = transaction\ndefault_pool_size = 1\n",
            cluster.port
        );
        fs::write(cluster.path("pooler.ini"), settings).unwrap();
        fs::write(cluster.path("users"), format!("\"admin\" \"{PASSWORD}\"\n")).unwrap();
        let mut command = cluster.in_servers_place(Command::new("/usr/sbin/pgbouncer")).unwrap();
        let process = command.arg("pooler.ini").env_clear().stderr(Stdio::null()).spawn().unwrap();
        let pooler = Self { process, port };
        eventually(|| TcpStream::connect(("127.0.0.1", port)).is_ok());
        pooler
    }
}

impl Drop for Pooler {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

#[test]
#[ignore = "needs PostgreSQL and PgBouncer"]
fn a_team_works_in_transaction_pooling_and_leaves_nothing_to_other_clients() {
    let cluster = Cluster::new().unwrap();
    let pooler = Pooler::start(&cluster);
    let url = format!("postgresql://admin:{PASSWORD}@127.0.0.1:{}/team", pooler.port);
    let session = || {
        let state = "SELECT pg_backend_pid(), (SELECT count(*) FROM pg_prepared_statements),
            (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'),
            (SELECT string_agg(name || setting, ' ') FROM pg_settings WHERE source = 'session')";
        output(cluster.client("psql").unwrap().args(["-XAtc", state, &url])).unwrap()
    };
    let before = session();

    let (asha, ravi) = (newcomer(&url), newcomer(&url));
    asha.run(&["team", "init"]).ok();
    asha.share_as("asha");
    asha.jot("Deploy with make ship");
    asha.pose("Ship today?", &[]);
    asha.sync();
    ravi.share_as("ravi");
    assert_eq!(ravi.current_texts(), ["Deploy with make ship"]);
    assert_eq!(ravi.waiting_asks().len(), 1);
    assert_eq!(session(), before);
}
