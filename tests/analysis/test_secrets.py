import pytest
from hypothesis import given
from hypothesis import strategies as st

from memo_tui.analysis.secrets.scan import MASK, find_secrets, mask
from tests.credentials import github_token, made_up, with_check_digit
from tests.support import labelled

CARD = with_check_digit("453201511283036")
SPACED_CARD = " ".join(CARD[at : at + 4] for at in range(0, 16, 4))


def test_made_up_credentials_are_masked_and_stay_masked():
    cases = [case for seed in range(20) for case in made_up(seed)]
    missed = [text for _, secret, text in cases if secret[-8:] in mask(text)]
    assert len(missed) <= len(cases) // 100, missed
    assert not any(find_secrets(mask(text)) for _, _, text in cases)


@pytest.mark.parametrize(("name", "field"), [("harmless", "text"), ("memories", "text"), ("pairs", "a")])
def test_labelled_texts_hold_no_secret(name, field):
    assert [item[field] for item in labelled(name) if find_secrets(item[field])] == []


@pytest.mark.parametrize(
    "text",
    [
        "Rotate the API key monthly",
        "The password is stored in Bitwarden under staging-db",
        "password: ${DB_PASSWORD}",
        "The password is case-sensitive",
        "Password hashing uses PBKDF2-SHA256 with 600000 rounds",
        "Secret name is prod/tide-api/db-credentials-v2",
        "Deploy key for tide-api is id_ed25519_tide",
        "CI must pass: lint+test",
        "password = enforce_bytes(auth[1], name='auth')",
        "Local database: postgres://postgres:postgres@localhost:5432/dev",
        "curl -u $USER:$TOKEN https://example.org",
        "The placeholder is ghp_" + "x" * 36,
        "Files that start with -----BEGIN " + "PRIVATE KEY----- are never committed",
        f"Order {CARD} failed to ship",
        f"Card {CARD[:-1]}{(int(CARD[-1]) + 1) % 10} has a wrong check digit",
        "The test card is " + "4242 " * 4,
        "Passport expires 2031-04-02",
        "Exit code 137 means out of memory",
        "Log in to Grafana as admin with GitHub!",
        "Sign in with Microsoft365 and OAuth2Client",
        "The admin page lives in apps/AdminPanelV2",
        "The user id is 8fK2mQx9LpZr",
        "Log in as deploy / read-only",
        "Log in with actions/checkout@v4 and react@18.2.0",
        "The admin hook is getUserByIdOrNull, see PR#4821",
        "ssh deploy@build01:/srv/app2 and use x86_64",
        "Das Passwort ist in 1Password gespeichert",
        "Le mot de passe est haché avec argon2id",
        "La contraseña es obligatoria desde 2026-03-01",
        "비밀번호는 bcrypt로 해시한다",
        "パスワードはBitwardenに保存する",
    ],
)
def test_talk_about_secrets_is_no_secret(text):
    assert find_secrets(text) == []


@pytest.mark.parametrize(
    ("template", "secret", "kind"),
    [
        ("Use {} in CI.", github_token(), "GitHub token"),
        ("Password for staging: {}.", "Fake-7Qx9-Zk21", "password"),
        ("数据库密码是{}", "Fake12345", "password"),
        ("Admin password: {}", "Grün-Tür-42", "password"),
        ("The password to the NAS is '{}'", "made up phrase", "password"),
        ("amqp://app:{}@queue/main", "f@ke-77", "password in a URL"),
        ("Pays with {}, expiring 04/29", SPACED_CARD, "card number"),
        ("Visa {}", CARD, "card number"),
        ("Rent goes to {} BIC to follow", "BE68 5390 0754 7034", "bank account number"),
        ("SSN {}", "123-45-6789", "social security number"),
        ("Passport number: {}", "X1234567", "passport number"),
        ("log in to grafana as admin / {}", "qZfKwytBnxLR!", "password"),
        ("Sign in as dana with {}.", "Fake#Pine42", "password"),
        ("user: ops, pass {}", "k8Zq2LmXw4", "password"),
        ("The NAS takes root:{}", "k8Zq2LmXw4", "password"),
        ("Jenkins: admin/{}", "k8Zq2LmXw4", "password"),
        ("user ops / {} on the switch", "Fakewinter26", "password"),
        ("The guest wifi is {}", "Fakepine2026!", "password"),
        ("Passwort für den Drucker ist {}", "Fake2026!x", "password"),
        ("Das Kennwort lautet {}.", "fakepine77", "password"),
        ("Le mot de passe du routeur est {}", "Fake2026!x", "password"),
        ("La contraseña del wifi es {}", "Fake2026x", "password"),
        ("A senha do banco é {}", "Fake2026x", "password"),
        ("La password del router è {}", "Fake2026x", "password"),
        ("Пароль от сервера: {}", "Fake2026x", "password"),
        ("伺服器密碼為{}。", "Fake2026x", "password"),
        ("ルーターのパスワードは「{}」です", "Fake2026x", "password"),
        ("공유기 비밀번호는 {}입니다", "Fake2026x", "password"),
        ("The door code is {}", "4821", "access code"),
    ],
)
def test_only_the_secret_is_masked(template, secret, kind):
    text = template.format(secret)
    assert [(text[found.start : found.end], found.kind) for found in find_secrets(text)] == [(secret, kind)]
    assert mask(text) == template.format(MASK)


def test_a_private_key_is_masked_whole_and_line_by_line():
    line, key = next((secret, text) for kind, secret, text in made_up() if kind == "private key")
    assert mask(f"Deploy key:\n{key}\nRotate it yearly") == f"Deploy key:\n{MASK}\nRotate it yearly"
    assert mask("+" + line) == "+" + MASK


PIECES = [
    "password",
    "token",
    " is ",
    ": ",
    "=",
    " ",
    "\n",
    '"',
    "Fake-7Qx9",
    github_token(),
    CARD,
    MASK,
    "://a:",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=10).map("".join))
def test_masked_text_holds_no_secret(text):
    assert find_secrets(mask(text)) == []


@pytest.mark.timeout(30)
@pytest.mark.parametrize(
    "unit", ["key=", "token:a", "--eyJaa", "password for a ", "://a:", "1234 ", "SG.", "a", "root aB1 "]
)
def test_one_very_long_line_is_read_to_its_end(unit):
    assert mask(unit * (200_000 // len(unit)) + " , " + github_token()).endswith(MASK)
