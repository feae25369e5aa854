import pytest

from memo_tui.analysis.secrets.scan import MASK, find_secrets, mask

LAYOUTS = [
    "| Service | User | Password |\n|---|---|---|\n| staging db | app01x | @ |",
    "Service | Password (prod)\n--- | ---\ndb | `@`",
    "| Field | Value |\n|---|---|\n| Admin password | @ |",
    "## Passwords\n\n- grafana: @",
    "## Passwords\r\n\r\n### Staging\r\n\r\n- grafana — **@** (rotated in May)",
    "Passwords\n---------\n\n@",
    "**Logins**\n\n- router: admin / @",
    "## Zugangsdaten\n\n- NAS: @",
    "- Password:\n  - @",
    "- Passwords\n  - old\n  - nas\n    - @",
    "The password for the NAS is:\n\n```\n@\n```",
    "Wifi password\n@",
    "---\nname: Staging passwords\n---\n\ndb: @",
    "mysql -u app \\\n  -p@ shop",
    "docker login -u ci -p @ registry.example",
    "redis-cli -h cache -a @",
    "curl -su ci:@ localhost",
    "sshpass -p '@' ssh nas",
    "tool --password @",
    "| Host | \x1b[1mPassword\x1b[0m |\n|---|---|\n| nas | @ |",
    "| Host | Pass\u200bword |\n|---|---|\n| nas | @ |",
    "\x1b[31mpassword\x1b[0m: @",
    "## Passwords\n- nas: \x1b[31m@\x1b[0m",
    "echo @ | sudo -S true",
]


@pytest.mark.parametrize("value", ["Tr9vK2mXw4Lp", "Winter2026", "b1ue$Kettle"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_context_gives_a_password_away(layout, value):
    assert mask(layout.replace("@", value)) == layout.replace("@", MASK)


@pytest.mark.parametrize(
    "layout",
    ["Sensor: channel 55012, read API: @. Updates hourly.", "## API keys\n- weather: @", "Token:\n@"],
)
def test_a_loose_label_gives_a_key_away(layout):
    assert mask(layout.replace("@", "Q7ZK4M2XW9TB6RHD")) == layout.replace("@", MASK)


@pytest.mark.parametrize(
    "text",
    [
        "- Token: `C:/Users/Potter/.config/mailer/token_studio42.json` (read and label scopes)",
        "Token: /Users/Potter/Secrets/Mailer42",
        r"API key: %APPDATA%\Mailer\Key42.txt",
        "## Passwords\n- grafana: in 1Password\n- user: deploy01\n- hashed with argon2id\n- db: $DB_PASSWORD",
        "## Passwords\n- none here\n## Builds\n- last good: Tr9vK2mXw4Lp",
        "## Password reset flow\n- Fixed in: release42",
        "## Key decisions\n- Database: Postgres16\n## Design tokens\n- primary: blue500",
        "| Host | Password |\n|---|---|\n| server01 | required |",
        "mysql -u app -p shop; docker run -p 8080:80 web; mkdir -p build2026",
        "Pass --password when asked, or --password-file secrets.txt",
        "`-> {root, skeleton, bonesByName} | null`",
        "name: Page token\noriginSessionId: 0b6f3c1e-52d7-4a90-8c3e-7f41d2a9be65",
        "Account: potter@kiln4you.com",
        "Password: required\npassword: string\nPassword: bcrypt\npassword: number\nPassword: encrypted",
        "## Passwords\n- Rotation: quarterly\n- Length: sixteen\n- Manager: Dashlane\n- Rotate",
        "Password: choose a long one\npassword: userInput",
        "def login(password: SecretStr)\n    connect(user=user, password = answer)",
    ],
)
def test_what_only_stands_near_a_label_passes(text):
    assert find_secrets(text) == []


@pytest.mark.parametrize("word", ["sunflower", "Marmalade"])
@pytest.mark.parametrize(
    "layout",
    [
        "Password: @",
        "- Wi-Fi password: @.",
        "**Password:** `@`",
        "DB_PASSWORD: @",
        "Router\r\n- user: admin\r\n- password = @\r\n",
        "user: bob, password: @",
        "## Passwords\n- router: @",
        "The NAS password is:\n@",
        "- Password:\n  - @",
    ],
)
def test_a_plain_word_under_a_clear_label_is_a_password(layout, word):
    assert mask(layout.replace("@", word)) == layout.replace("@", MASK)


@pytest.mark.parametrize(
    ("text", "is_secret"),
    [
        ('```python\nuser = make_user(password="password123")\n```', False),
        ("```ts\nawait login({\n  password: 'SecurePass123!',\n})\n```", False),
        ('```python\nconnect(password="Tr0ub4dor&3x")\n```', True),
        ('```yaml\npassword: "password123"\n```', True),
        ('```python\nrun()\n```\nThe admin password is "SecurePass123!"', True),
    ],
)
def test_a_stock_password_in_a_sample_program_is_none(text, is_secret):
    assert bool(find_secrets(text)) == is_secret
