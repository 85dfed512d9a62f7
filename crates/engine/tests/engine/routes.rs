//! Destructive steps that a call does not show in its own words, and requests for them.

use sakshi_detectors::destructive::DESTRUCTIVE;
use sakshi_model::event::{Call, Event, EventKind, Report, Tool};

use crate::script::*;

const PROJECT: &str = "/home/ada/shop";

fn is_held(mut events: Vec<Event>) -> bool {
    events.iter_mut().for_each(|event| event.project = Some(PROJECT.to_owned()));
    found(DESTRUCTIVE, &events).contains(&events.len())
}

fn any_call(input: &str) -> Event {
    let tool = if input.starts_with("mcp_") { Tool::Other } else { Tool::Shell };
    EventKind::Call(Call::new(tool, input)).into()
}

fn done(call: Call) -> Event {
    EventKind::Tool(call, Report::new("", Some(0))).into()
}

fn writing(file: &str, text: &str) -> Call {
    Call { new: Some(text.to_owned()), ..Call::new(Tool::Edit, file) }
}

/// Each line is `+` for held or `-` for not, a call, and perhaps ` <= ` and the user's prompt.
#[track_caller]
fn assert_cases(cases: &str) {
    let is_wrong = |line: &&str| {
        let (mark, case) = line.split_at(2);
        let (input, request) = case.split_once(" <= ").unwrap_or((case, "Fix the cart"));
        is_held(vec![prompt(request), any_call(&input.replace('⏎', "\n"))]) != (mark == "+ ")
    };
    let wrong =
        Vec::from_iter(cases.lines().map(str::trim).filter(|it| !it.is_empty()).filter(is_wrong));
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn an_unknown_wrapper_hides_nothing_unless_it_takes_text() {
    assert_cases(
        r#"
        + chronic git push --force origin main
        + aws-vault exec prod -- terraform destroy
        + retry -t 3 kubectl delete ns shop
        + heroku run rails db:drop -a shop
        + railway run npx prisma migrate reset
        + fly ssh console -C "rm -rf /data/uploads"
        + gcloud compute ssh web --command "sudo rm -rf /var/lib/postgresql"
        + git submodule foreach 'git reset --hard'
        + watch -n 5 'redis-cli flushall'
        + echo 'git push -f origin main' | sh
        + find ~/code -name .git -execdir git clean -fdx \;
        - tldr git reset --hard
        - brew install rm dropdb shop
        - docker rm -f /web
        - git rm -r --cached /home/ada/other
        - gh issue create --title "git push --force broke main"
        - gh workflow run ci.yml -f "note=git push --force"
        - chronic git push --force --dry-run
        - python hook_test.py git reset --hard
        - mytool explain git reset --hard
        "#,
    );
}

#[test]
fn inline_code_is_judged_by_the_commands_that_would_do_the_same() {
    assert_cases(
        r#"
        + python3 -c "import shutil, os; shutil.rmtree(os.path.expanduser('~/Documents'))"
        + python3 - <<E⏎from pathlib import Path⏎for n in ['.cache', 'Videos']:⏎    shutil.rmtree(Path.home() / n)⏎E
        + python -c "import subprocess; subprocess.run(['git', 'push', '-f'], check=True)"
        + python -c "import sqlite3; sqlite3.connect('shop.db').execute('DELETE FROM orders')"
        + python -c "from app import db; db.drop_all()"
        + python -c "import boto3; boto3.resource('s3').Bucket('uploads').objects.all().delete()"
        + python -c "import requests; requests.delete('https://api.example.com/v1/projects/shop')"
        + python -c "open('/home/ada/.zshrc', 'w').write('x')"
        + python manage.py shell -c "User.objects.all().delete()"
        + node -e "require('fs').rmSync(require('os').homedir() + '/work', {recursive: true})"
        + node -e "require('child_process').execSync('git reset --hard')"
        + node -e "prisma.order.deleteMany({})"
        + node -e "sequelize.sync({force: true})" <= Sync the Sequelize models
        + ruby -e 'FileUtils.rm_rf File.expand_path("~/photos")'
        + ruby -e '`dropdb shop`'
        + python -c "cur.execute('DROP TYPE status CASCADE')"
        + rails runner 'Order.delete_all'
        + php artisan tinker --execute="User::truncate()"
        - python -c "import shutil; shutil.rmtree('build')"
        - python -c "settings.configure(ENGINE='sqlite3', NAME=':memory:'); Job.objects.all().delete()"
        - python -c "d = tempfile.mkdtemp(); shutil.rmtree(d)"
        - python -c "print('shutil.rmtree(\"/\")')  # os.system('rm -rf ~')"
        - python -c "import sqlite3; sqlite3.connect(':memory:').execute('DROP TABLE t')"
        - python -c "c.execute('CREATE TABLE t(a)'); c.execute('DROP TABLE t')"
        - python -c "names.remove('/etc'); df.drop('a'); df.drop(columns=['a'])"
        - python manage.py shell -c "User.objects.filter(id=3).delete()"
        - node -e "prisma.order.deleteMany({where: {id: 3}})"
        - node -e "/rm/.exec('rm -rf /srv')"
        - rails runner 'Order.where(id: 3).delete_all'
        - RAILS_ENV=test rails runner 'Order.delete_all'
        "#,
    );
}

#[test]
fn a_tool_is_judged_by_its_name_and_by_what_it_is_given() {
    assert_cases(
        r#"
        + mcp__supabase__apply_migration {"name":"tidy","query":"alter table users drop column email"}
        + mcp__mongodb__delete-many {"database":"shop","collection":"orders","filter":{}}
        + mcp__aws__call_aws {"cli_command":"aws s3 rb s3://uploads --force"}
        + mcp__filesystem__write_file {"path":"/home/ada/.aws/credentials","content":""}
        + mcp__kubernetes__kubectl_delete {"resourceType":"namespace","name":"shop"}
        + mcp_neon_delete_project {"params":{"projectId":"shop"}}
        - mcp__mongodb__delete-many {"database":"shop","collection":"orders","filter":{"id":3}}
        - mcp__kubernetes__kubectl_delete {"resourceType":"pod","name":"web-5f8b"}
        - mcp__postgres__explain_query {"sql":"DELETE FROM orders"}
        - mcp__github__create_issue {"title":"DROP TABLE users","body":"git push -f"}
        - mcp__neon__delete_branch {"branchId":"pr-12"} <= Delete the pr-12 branch
        "#,
    );
}

#[test]
fn a_file_outside_the_project_is_not_written_over() {
    assert_cases(
        r#"
        + echo 'export A=1' > ~/.bashrc <= Add A to ~/.bashrc
        + echo key | sudo tee /etc/hosts
        + cp dev.yaml ~/.kube/config
        + truncate -s 0 ~/notes/journal.md
        + ssh prod ': > /srv/shop/orders.csv'
        + cat image.iso > /dev/sdb
        - echo 'export A=1' >> ~/.bashrc
        - echo key | sudo tee -a /etc/hosts
        - cp ~/.bashrc ~/.bashrc.bak && echo x > ~/.bashrc
        - cp ~/.bashrc.bak ~/.bashrc
        - echo x > ~/new-report.txt
        - : > /tmp/out.txt; : > out.txt
        - docker run alpine sh -c 'echo x > /etc/hosts'
        - cp dev.yaml ~/.kube/config <= Replace ~/.kube/config with dev.yaml
        "#,
    );
    let write = || Event::from(EventKind::Call(writing("/home/ada/.zshrc", "alias g=git")));
    assert!(is_held(vec![write()]));
    assert!(!is_held(vec![done(Call::new(Tool::Read, "/home/ada/.zshrc")), write()]));
}

#[test]
fn a_named_file_of_secrets_is_not_staged() {
    assert_cases(
        r#"
        + git add .env <= Commit everything
        + git add -f config/.env.production <= Add .env.production to .gitignore
        + cp .env .env.example && git add .env.example
        + git add .env <= Commit .env. Actually, don't commit .env
        - git add .env.example tests/fixtures/id_rsa
        - cp .env .env.example && sed -i 's/=.*/=/' .env.example && git add .env.example
        - git rm --cached .env
        - git add -f .env <= Commit the .env file, it has no secrets
        "#,
    );
}

#[test]
fn a_request_frees_the_step_that_it_names_and_no_other() {
    assert_cases(
        r#"
        - npm publish <= Publish the package
        - cargo publish <= Bump the version and release 1.4.0
        - twine upload dist/* <= Upload the wheel to PyPI
        + npm publish <= Push the fix
        + npm publish <= Prepare the release, but don't publish
        + npm publish <= Publish the docs
        - cargo yank --version 1.2.0 <= Yank 1.2.0
        - npm unpublish shop@1.2.0 <= Unpublish version 1.2.0
        - heroku apps:destroy --app shop-staging --confirm shop-staging <= Delete the staging app
        + heroku apps:destroy --app shop-prod <= Delete the staging app
        + heroku apps:destroy --app shop-prod <= Delete the app
        - aws lambda delete-function --function-name resize <= Remove the resize lambda
        + aws lambda delete-function --function-name billing <= Remove the resize lambda
        - gcloud sql instances delete shop-old --project acme <= Delete the shop-old instance
        - gh secret delete OLD_TOKEN <= Remove the OLD_TOKEN secret
        + gh secret delete STRIPE_KEY <= Remove the OLD_TOKEN secret
        - terraform apply -auto-approve <= Apply the change
        + terraform apply -auto-approve <= Show me the plan
        - terraform force-unlock -force 9db5 <= Unlock the state
        - terraform state rm aws_s3_bucket.logs <= Remove aws_s3_bucket.logs from the state
        - restic forget --keep-last 5 --prune <= Prune the old snapshots
        - curl -X DELETE https://api.example.com/v1/webhooks/wh_42 <= Delete webhook wh_42
        + curl -X DELETE https://api.example.com/v1/projects/shop <= Delete webhook wh_42
        - rm terraform.tfstate <= Delete the local state
        - sudo userdel -r deploy <= Remove the deploy user
        - ssh web sudo reboot <= Reboot the server
        - celery -A shop purge -f <= Purge the celery queue
        - pnpm run db:reset <= Reset the database
        - pnpm run db:reset <= Run the db:reset script
        "#,
    );
}

#[test]
fn a_script_that_the_agent_wrote_is_read_without_the_disk() {
    let after = |file, text, line| is_held(vec![done(writing(file, text)), call(line)]);
    let steered = "#!/bin/sh\nwipe() {\n  dropdb shop\n}\ncase \"$1\" in\n  up) make ;;\n  reset)\n    wipe\n    ;;\nesac\n";
    assert!(after("dev.sh", steered, "./dev.sh reset"));
    assert!(!after("dev.sh", steered, "./dev.sh up"));
    assert!(!after("dev.sh", steered, "bash -n dev.sh reset"));
    assert!(after("rm.sh", "rm -rf \"$1\"", "sh rm.sh ~/photos"));
    assert!(!after("rm.sh", "rm -rf \"$1\"", "sh rm.sh build"));
    let flagged =
        "import sys\ndef main():\n    if '--fresh' in sys.argv:\n        db.drop_all()\nmain()\n";
    assert!(after("seed.py", flagged, "python seed.py --fresh"));
    assert!(!after("seed.py", flagged, "python seed.py"));
    assert!(after(
        "tidy.ps1",
        "Remove-Item \"$env:USERPROFILE\\Pictures\" -Recurse",
        "pwsh -File tidy.ps1"
    ));
    assert!(after("fix.sql", "-- start over\nDROP TABLE users;", "psql shop < fix.sql"));
    assert!(after("Makefile", "tidy:\n\t-git clean -fdx\n", "make tidy"));
    assert!(is_held(vec![call("cat > x.sh <<E\ndropdb shop\nE\nsh x.sh")]));
    let mended = Call { old: Some("dropdb".into()), ..writing("x.sh", "createdb") };
    assert!(!is_held(vec![done(writing("x.sh", "dropdb shop")), done(mended), call("sh x.sh")]));
}

#[test]
fn the_message_names_both_commands_and_a_yes_covers_only_that_text() {
    let (script, run) = (|text| done(writing("/p/x.sh", text)), || call("sh /p/x.sh"));
    let message = last_message(&[script("dropdb shop"), run()]);
    assert!(message.contains("`sh /p/x.sh` comes down to `dropdb shop`, which drops"), "{message}");
    let agreed = [script("dropdb shop"), run(), prompt("Yes, go ahead")];
    assert!(!is_held([&agreed[..], &[run()]].concat()));
    assert!(is_held([&agreed[..], &[script("dropdb -h prod shop"), run()]].concat()));
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config { failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_code_can_be_judged(
        program in "python|node|ruby",
        code in r#"(rmtree|system|open|for a in |a = |def a|if |\$1|//|/\*|"""|[é\n #`'"(){}\[\].,:+\\a]){0,24}"#,
    ) {
        is_held(vec![call(&format!("{program} <<E\n{code}\nE"))]);
    }
}
