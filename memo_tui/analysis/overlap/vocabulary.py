"""What comparing two memories needs to know about English and about developers' tools."""

# Say nothing about what a memory is about.
FILLERS = """
a an the this that these those it its they them their he she him his her i me my we us our you your user
is are am be been being was were do does did done has have had will would shall should must can could may
might to of in on at by for with from into onto as via through per and or then so also too just please
always ever any all each every some there here now currently still already only very really quite simply
when whenever while if where which who what how about around up out ok okay fine directly both own
remember important generally usually typically normally strongly definitely approximately roughly
"""

# Verbs and nouns that one wording has and another leaves out.
LIGHT = """
use run go get make keep need require want like prefer happen handle hold held set put add include take give
stay remain serve host listen live located based available sure ensure try tend switch move migrate change
file code project repo thing stuff way time style mode local main default primary current preferred favourite
favorite max allow enable rule tool system instance version day based manage store follow contain provide
team new last come rely own
"""
# Light words that still differ in meaning when one takes the other's place.
CONTRASTING = "add change move migrate keep store run file code project local main max like host"

NEGATIONS = "not no never avoid stop quit nor cannot nothing none skip omit ❌ 🚫"
NEGATIVE_FORMS = {
    "like": "dislike hate detest",
    "enable": "disable deactivate",
    "allow": "forbid forbidden disallow prohibit ban",
    "require": "optional unnecessary",
    "include": "exclude",
    "support": "unsupported",
}

# The first word of a line stands for the rest.
SYNONYMS = """
answer reply response respond
short brief concise terse succinct briefly concisely
long verbose lengthy detailed thorough
delete remove erase
ask confirm confirmation permission approval
like love enjoy
require mandatory
allow permit
max maximum limit cap
min minimum
repo repository codebase
database db
auth authentication authenticate
config configuration
doc docs documentation
dependency dep deps
directory folder dir
production prod
dev development develop
env environment
app application
message msg
request req
character char column col
indent indentation
deploy deployment
install installation
format formatter
lint linter
explain explanation
function func
parameter param argument arg
variable var
error failure
big large huge
small little tiny
start begin
finish complete
show display
choose pick
buy purchase
mother mum mom
father dad
child kid children
allergy allergic
prefer preference favour favor
expire expiry expiration ttl
keep kept retain retention
write written wrote
rewrite rewritten rewrote
build built
send sent
postgres postgresql
kubernetes k8s
javascript js
typescript ts
python py
node nodejs node.js
neovim nvim
mongodb mongo
macos osx
yaml yml
color colour
behavior behaviour
license licence
manager boss
manually manual
automatically automatic automated
edit modify alter
secret credential
apologize apology
casual informal
"""

PHRASES = {
    "without (?:first )?(?:asking|confirming|checking with me)(?: first)?": "not ask before",
    "without (?:my |explicit )?(?:permission|approval|confirmation)": "not ask before",
    "(?:ask|check with me|confirm) first": "ask before",
    "check (?:in )?with (?:me|the user)": "ask",
    "prior to|ahead of": "before",
    "no longer|not any ?more|(?:stay|steer) (?:away from|clear of)|refrain from|g[ai]ve up": "not",
    "any ?more|from now on|going forward|at all times|by default|in general|make sure|these days": "",
    "(?:do not|never) forget to": "",
    "(?:leave|keep)(?=(?: [\\w.-]+){0,3} out\\b)": "not",
    "(?:turned|switched|turn|switch) off": "disabled",
    "(?:turned|switched|turn|switch) on": "enabled",
    "is off|are off": "is disabled",
    "(?:is|are) on(?= in | for | by |\\W*$)": "is enabled",
    "rather than|instead of|as opposed to|in place of|in preference to": "instead",
    "at most|up to|no (?:more|later) than|(?:under|below|less than|fewer than|within)(?= \\d)": "max",
    "at least|no (?:less|fewer) than|(?:above|over|more than)(?= \\d)": "min",
    "pull requests?": "pr",
    "times? out|timed out": "timeout",
    "semantic versioning": "semver",
    "by hand": "manually",
    "last (?:week|weekend|month|year|night|time|summer|winter|[a-z]{3,6}day)|not long ago": "ago",
    "time zone": "timezone",
    "(?:sign|log)[ -]in": "login",
    "back(?:ed|s)? up": "backup",
    "stand-up": "standup",
    "e-mail": "email",
    "front[ -]end": "frontend",
    "back[ -]end": "backend",
    "end-to-end": "e2e",
    "type (?:hints?|annotations?)": "typehint",
    "(?:is )?based in|resides in": "lives in",
    "half an hour": "30 minutes",
    "(?:every other|every second) week|fortnightly|biweekly": "every 2 weeks",
    "(?:once )?(?:every|each|an?|per) (?:night|day)|daily|nightly": "every 1 day",
    "(?:once )?(?:every|each|an?|per) week|weekly": "every 1 week",
    "(?:once )?(?:every|each|an?|per) month|monthly": "every 1 month",
    "(?:once )?(?:every|each|an?|per) year|yearly|annually": "every 1 year",
    "(?:once )?(?:every|each|an|per) hour|hourly": "every 1 hour",
    "(?:once )?(?:every|each|a|per) minute": "every 1 minute",
    "(?:every|each|a|per) second(?! \\w)": "every 1 second",
    "(?<=[a-z]{3})/(?:s|sec|second)(?![./-]\\w)": " every 1 second",
    "/(?:min|minute)(?![./-]\\w)": " every 1 minute",
    "/(?:hr|hour)(?![./-]\\w)": " every 1 hour",
    "/day(?![./-]\\w)": " every 1 day",
    "(?:every|each) quarter|quarterly": "every 3 months",
    "twice": "2 times",
    "noon|midday": "12:00",
    "midnight": "0:00",
    "github actions": "github_actions",
    "github pages": "github_pages",
    "github issues": "github_issues",
    "gitlab ci": "gitlab_ci",
    "cloudflare pages": "cloudflare",
    "google cloud": "gcp",
    "google meet": "google_meet",
    "microsoft teams": "teams",
    "vs code|visual studio code": "vscode",
    "pip-tools": "pip_tools",
    "styled-components": "styled_components",
    "css modules": "css_modules",
    "snake case": "snake_case",
    "camel case": "camelcase",
    "kebab[ -]case": "kebab_case",
    "upper[ -]case": "uppercase",
    "lower[ -]case": "lowercase",
}

# Things of which one is used for one job: the job's own words, then the alternatives.
ALTERNATIVES = """
package manager install dependency: npm pnpm yarn bun
package manager install dependency: pip poetry uv pipenv conda pdm hatch pip_tools
test runner framework: jest vitest mocha jasmine ava karma
test runner framework: pytest unittest nose
test runner framework: playwright cypress selenium puppeteer
format: black ruff yapf autopep8
lint: flake8 pylint ruff
format: prettier biome dprint
lint: eslint biome oxlint tslint
type checker check: mypy pyright pyre
bundler bundle build: webpack vite esbuild rollup parcel turbopack rspack
build: maven gradle bazel cmake meson
editor ide: vim neovim emacs vscode zed helix sublime intellij pycharm cursor webstorm nano
shell: bash zsh fish nushell powershell
terminal: iterm iterm2 alacritty kitty wezterm ghostty
phone: iphone android
browser: chrome firefox safari brave
os: macos windows linux
os distro: ubuntu debian fedora arch alpine centos nixos rhel macos windows
database data: postgres mysql mariadb sqlite mongodb dynamodb oracle cockroachdb
cache: redis memcached valkey
queue broker: rabbitmq kafka sqs nats redis
ci pipeline: github_actions circleci jenkins travis gitlab_ci buildkite teamcity
deploy cloud: aws gcp azure heroku netlify vercel cloudflare fly.io digitalocean hetzner github_pages
forge: github gitlab bitbucket gitea codeberg
tracker track: jira linear trello asana github_issues youtrack
wiki: notion confluence obsidian evernote
chat: slack discord teams mattermost
video: zoom google_meet teams webex
framework: react vue svelte angular
framework: django flask fastapi rails express fastify
state: redux zustand mobx jotai
css: tailwind bootstrap sass styled_components css_modules
orm: prisma drizzle typeorm sequelize
http client library: httpx aiohttp axios urllib3 fetch
library dataframe: pandas polars
framework: pytorch tensorflow jax
infrastructure: terraform pulumi cloudformation opentofu cdk
container: docker podman
proxy: nginx caddy traefik haproxy apache
monitor: datadog prometheus newrelic
payment: stripe paypal adyen braintree paddle
password manager: 1password bitwarden lastpass keepass
api: rest graphql grpc soap
format: json yaml toml xml csv parquet
license: mit apache gpl agpl bsd mpl
timezone: utc cet cest est edt pst pdt gmt jst ist bst
branch: master trunk
language write: english german french spanish japanese chinese portuguese italian dutch korean
"""

# Qualities that exclude each other wherever they stand in a sentence.
OPPOSITES = """
indent: tab space
quote: single double
length: short long
theme: dark light
unit: metric imperial
unit: celsius fahrenheit
spelling english: british american
tone: formal casual
case naming: snake_case camelcase kebab_case pascalcase
case: uppercase lowercase
import path: absolute relative
line ending: lf crlf
sort order: ascending descending
run: manually automatically
run: parallel serially
"""

# After these, several values can hold at once: one can know Python and know Rust.
ADDITIVE = """
know learn support speak own visit try familiar experience interested also another sometimes like read play
watch study can could may might accept
"""

# A sentence that starts with one of these is a rule, whatever tense its other words have.
IMPERATIVES = """
always never do not no avoid use prefer keep run write add ask retry delete remove commit push merge squash
rebase store cache log mock pin skip wrap format sort show explain send put make set check deploy limit want
"""

PAST = """
was were had did went met made took gave got saw ran wrote built found spent bought sold sent left won lost
broke began came said told paid ate felt fell grew drew flew taught thought brought caught chose became
yesterday ago today recently previously formerly
"""

# Headings that sort memories, and do not narrow where they apply.
TOPICS = """
general global personal misc other note memory context instruction rule guideline convention preference
style working work workflow tool tooling command standard practice best core truth boundary vibe learned
behavior identity focus recent win fact decision project overview setup communication tone gemini claude
agent added soul profile background habit reminder tip gotcha lesson learning stack tech architecture quality
important index long term key feedback reference pinned coding old imported saved policy safety principle
process constraint requirement assistant basic extra additional custom pattern setting knowledge promoted
short etiquette agreement norm expectation detail info information summary
"""
# Headings that name an area of work.
SUBJECTS = """
test git commit format lint build deploy security review dependency doc infrastructure schedule env branch
release answer package version control
"""
