//! The team's inbox. An ask is stored, ruled on and charged in one transaction, and one that is
//! offered again is found and left as it is.

use jiff::Timestamp;
use sakshi_asks::shared::{Offer, OfferState, TeamAnswer, TeamAsk};
use sakshi_asks::{ANSWER_LIFETIME, Ruling};
use sakshi_budget::Scope;
use sakshi_secrets::untrusted::label;
use sakshi_store::team::Bookmark;
use tokio_postgres::Row;

use crate::database::{Parameter, get, get_json};
use crate::feed::{Cursor, Feed};
use crate::ledger::Counters;
use crate::session::Session;
use crate::settings::{from_millis, millis};
use crate::{Result, TeamError};

fn select() -> String {
    format!(
        "SELECT changed, id, asker, {} AS asked, ruling, {} AS closed, body, member, name, role, answer
        FROM sakshi.asks LEFT JOIN sakshi.answers ON ask = id",
        millis("asked"),
        millis("coalesce(given, closed)"),
    )
}

/// How the team's ask stands, while its row is locked.
struct LockedAsk {
    id: String,
    is_open: bool,
    is_closed: bool,
}

impl Session<'_> {
    pub(crate) fn sync_asks(&mut self) -> Result<()> {
        // What has waited comes first at a new day's budget.
        self.do_upkeep()?;
        for offer in self.store.offers()? {
            self.database.check_deadline()?;
            let (taken, policy) = (self.put(&offer)?, self.policy);
            self.commit(|writer, now| writer.offer_taken(&offer, taken.as_ref(), policy, now))?;
            self.report.asks_sent += 1;
        }
        let (cursor, policy) = (Cursor::of(self.store.bookmark(Bookmark::Asks)?), self.policy);
        Feed { select: &select(), project: None }.read(self.database, cursor, |rows, cursor| {
            let asks = rows.iter().map(|row| self.read_ask(row)).collect::<Result<Vec<_>, _>>()?;
            self.report.asks_received += self.commit(|writer, now| {
                writer.set_bookmark(Bookmark::Asks, &cursor.bookmark())?;
                writer.receive_asks(&asks, policy, now)
            })?;
            Ok(())
        })
    }

    fn read_ask(&self, row: &Row) -> Result<TeamAsk> {
        let (clock, now) = (self.settings.clock, Timestamp::now());
        let mut ruling: Option<Ruling> = get_json(row, "ruling")?;
        ruling.iter_mut().for_each(|ruling| ruling.at = clock.ours(ruling.at).min(now));
        let answer = get::<Option<String>>(row, "answer")?.map(|text| {
            let (name, role): (String, String) = (get(row, "name")?, get(row, "role")?);
            // A member names itself. The role is what the database has checked.
            let short = sakshi_text::excerpt(&name, 60);
            let by = if name == role { name } else { format!("{short} ({role})") };
            let is_ours = get::<String>(row, "member")? == self.membership.member;
            Ok::<_, TeamError>(TeamAnswer { text, by, is_ours })
        });
        Ok(TeamAsk {
            id: get(row, "id")?,
            asker: get(row, "asker")?,
            body: get(row, "body")?,
            asked: clock.read(get(row, "asked")?).min(now),
            ruling,
            closed: get::<Option<i64>>(row, "closed")?.map(|at| clock.read(at).min(now)),
            answer: answer.transpose()?,
        })
    }

    /// Tells the team of one ask, and returns what has become of it there.
    pub(crate) fn put(&self, offer: &Offer) -> Result<Option<TeamAsk>> {
        let root = Scope::default();
        let id = Counters::hold(self.database, (self.settings.day, root.as_str()), |counters| {
            let Some(ask) = self.find_or_file(offer)? else { return Ok(None) };
            if !ask.is_open && !ask.is_closed && offer.origin.is_some() {
                self.rule(&ask.id, offer, counters)?;
            }
            match &offer.state {
                _ if ask.is_closed => {}
                OfferState::Waiting => {}
                OfferState::Answered(text) if self.settings.may_answer => {
                    self.record_answer(&ask.id, text)?
                }
                OfferState::Answered(_) | OfferState::Gone => self.withdraw(&ask.id, offer)?,
            }
            Ok(Some(ask.id))
        })?;
        let select = format!("{} WHERE id = $1", select());
        id.map(|id| self.read_ask(&self.database.row(&select, &[&id])?)).transpose()
    }

    fn find_or_file(&self, offer: &Offer) -> Result<Option<LockedAsk>> {
        let (project, key) = (&offer.body.project, label(&offer.key));
        let locked = |statement: &str, values: &[&dyn Parameter]| -> Result<Option<LockedAsk>> {
            let returning = format!("{statement} id, is_open, closed IS NOT NULL AS is_closed");
            let Some(row) = self.database.rows(&returning, values)?.pop() else { return Ok(None) };
            let (is_open, is_closed) = (get(&row, "is_open")?, get(&row, "is_closed")?);
            Ok(Some(LockedAsk { id: get(&row, "id")?, is_open, is_closed }))
        };
        let Some(origin) = &offer.origin else {
            let lock = "UPDATE sakshi.asks SET gone = gone WHERE id = $1 RETURNING";
            return locked(lock, &[&offer.target]);
        };
        // Its own asking first, and then the same question while it waits or its answer stands.
        let join = format!(
            "UPDATE sakshi.asks SET askers = array_append(array_remove(askers, $3), $3)
            WHERE id = (SELECT id FROM sakshi.asks LEFT JOIN sakshi.answers ON ask = id
                WHERE key = $2 AND project = $1 AND ($3 = ANY (askers)
                    OR $4 AND (closed IS NULL OR given > now() - interval '{} seconds'))
                ORDER BY $3 = ANY (askers) DESC, asked DESC LIMIT 1)
            RETURNING",
            ANSWER_LIFETIME.as_secs()
        );
        let may_join = offer.body.may_join() && offer.state == OfferState::Waiting;
        let known = locked(&join, &[project, &key, origin, &may_join])?;
        // One that has come and gone without troubling anyone is no news.
        if known.is_some() || (offer.state == OfferState::Gone && offer.admitted.is_none()) {
            return Ok(known);
        }
        let insert = format!(
            "INSERT INTO sakshi.asks (id, project, key, asker, asked, askers, body)
            VALUES ($3, $1, $2, $4, {}, ARRAY[$3], $6) ON CONFLICT DO NOTHING RETURNING",
            from_millis("$5")
        );
        let (asked, body) = (self.settings.clock.write(offer.asked), offer.body.to_json());
        locked(&insert, &[project, &key, origin, &self.membership.name, &asked, &body])
    }

    fn rule(&self, id: &str, offer: &Offer, counters: &mut Counters<'_>) -> Result<()> {
        let (settings, scope) = (self.settings, offer.body.scope(&self.settings.rules));
        let ruling = match offer.admitted {
            // Somebody has been interrupted, whatever the team's budget would have said.
            Some(mut ruling) => {
                let is_todays = settings.renews.duration_since(ruling.at).as_hours() < 24;
                is_todays.then(|| counters.charge(&scope)).transpose()?;
                ruling.at = settings.clock.theirs(ruling.at);
                ruling
            }
            None if offer.state == OfferState::Waiting => {
                counters.load(&[scope])?;
                offer.body.judge(&settings.rules, settings.occasion(), counters)?
            }
            None => return Ok(()),
        };
        self.record_rulings(&[(id.to_owned(), ruling)])
    }

    pub(crate) fn record_rulings(&self, rulings: &[(String, Ruling)]) -> Result<()> {
        let update = "UPDATE sakshi.asks SET ruling = new.ruling, is_open = new.admits = 1, changed = DEFAULT
            FROM unnest($1, $2, $3) AS new (id, ruling, admits) WHERE asks.id = new.id";
        let ids = Vec::from_iter(rulings.iter().map(|(id, _)| id.as_str()));
        let texts = Vec::from_iter(rulings.iter().map(|(_, it)| serde_json::json!(it).to_string()));
        let admits = Vec::from_iter(rulings.iter().map(|(_, it)| i64::from(it.admits())));
        self.database.run(update, &[&ids, &texts, &admits])
    }

    fn record_answer(&self, id: &str, text: &str) -> Result<()> {
        let answer = "WITH first AS (INSERT INTO sakshi.answers (ask, member, name, answer)
                VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING)
            UPDATE sakshi.asks SET closed = now(), changed = DEFAULT WHERE id = $1";
        let (member, name) = (&self.membership.member, &self.membership.name);
        // PostgreSQL's text has no room for this one character.
        self.database.run(answer, &[&id, member, name, &text.replace('\0', " ")])
    }

    /// It is closed once nobody who asked needs the answer.
    fn withdraw(&self, id: &str, offer: &Offer) -> Result<()> {
        let update = "UPDATE sakshi.asks SET gone = gone || $2, changed = DEFAULT,
                closed = CASE WHEN askers <@ (gone || $2) THEN now() END
            WHERE id = $1 AND $2 <> ALL (gone)";
        offer.origin.as_ref().map_or(Ok(()), |origin| self.database.run(update, &[&id, origin]))
    }
}
