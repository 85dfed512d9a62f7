//! A notification on this computer. The notification is never part of a script.

use std::process::Command;

use sakshi_asks::Notification;

use super::wording;

const APPLE_SCRIPT: [&str; 3] =
    ["on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run"];
/// PowerShell reads whatever follows `-Command` as code, so the words come in variables.
const POWERSHELL: &str = "$ErrorActionPreference = 'Stop'; \
    $manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]; \
    $toast = $manager::GetTemplateContent('ToastText02'); \
    $lines = $toast.GetElementsByTagName('text'); \
    $lines.Item(0).InnerText = $env:SAKSHI_TITLE; \
    $lines.Item(1).InnerText = [string]$env:SAKSHI_BODY; \
    $manager::CreateToastNotifier('{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\\WindowsPowerShell\\v1.0\\powershell.exe').Show($toast)";

pub(super) fn command(notification: &Notification) -> Command {
    on(std::env::consts::OS, &wording::heading(notification), &wording::details(notification))
}

fn on(system: &str, title: &str, body: &str) -> Command {
    let mut command;
    match system {
        "macos" => {
            command = Command::new("osascript");
            command.args(APPLE_SCRIPT.iter().flat_map(|line| ["-e", line]));
            command.args(["--", title, body]);
        }
        "windows" => {
            command = Command::new("powershell");
            command.args(["-NoProfile", "-NonInteractive", "-Command", POWERSHELL]);
            command.env("SAKSHI_TITLE", title).env("SAKSHI_BODY", body);
        }
        _ => {
            // notify-send expands backslashes in the body, and the desktop reads it as markup.
            let body = wording::escaped(body).replace('\\', r"\\");
            command = Command::new("notify-send");
            command.args(["--app-name=sakshi", "--", title, &body]);
        }
    }
    command
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_words_stay_out_of_the_scripts() {
        let (title, body) = ("sakshi: \" & quit", "'; exit 1 #");
        let mac = super::on("macos", title, body);
        let arguments: Vec<_> = mac.get_args().collect();
        assert_eq!(arguments[6..], ["--", title, body]);

        let windows = super::on("windows", title, body);
        assert_eq!(windows.get_args().last(), Some(super::POWERSHELL.as_ref()));
        let values: Vec<_> = windows.get_envs().filter_map(|(_, value)| value).collect();
        assert_eq!(values, [body, title]);
    }
}
