"""These cues are turns of phrase that point to one of Katana's files, or away from it."""

from memo_tui.analysis.classify.cues import anywhere, words
from memo_tui.text.date_names import MONTH_NAMES, WEEKDAY_NAMES

_SUBJECT = r"^(?:(?:the )?user |s?he |they |i |we )?(?:really |strongly |also |just |finally )?"
_CLAUSE = r"(?:^|[,;:.—–] ?|\band |\bso |\bplease )"
# `Wants to be asked` is a rule, and `wants to learn` a goal.
_FROM_THE_AGENT = r"(?:be \w+ed|see|hear|know)"

_RULE = (
    words(3.5, r"always|never|don'?t|do not|no need|no more|stop \w+ing", after=_CLAUSE),
    words(2.5, "no|only|less|fewer|more|please", after="^"),
    words(2.5, "when|whenever|if|before|unless|in case|once|for (?:any|every|all)", after="^"),
    words(3, r"prefer\w*(?<!ences)|(?:would|'d) rather|dislikes?|can'?t stand"),
    words(2, "likes?|hates?|expects?|appreciates?|insists?|values?|favou?rs?", after=_SUBJECT),
    words(
        2,
        rf"(?:wants?|(?:does ?n[o']t|don'?t) (?:want|like|need))(?! to (?!{_FROM_THE_AGENT}))",
        after=_SUBJECT,
    ),
    words(3, "from now|going forward|in (?:the )?future|next time|by default"),
    # The agent is spoken to, or tells how it was corrected.
    words(3, "(?:corrected|told|asked|asks|reminded|wants|expects) (?:me|you|the agent|the assistant)"),
    words(3, "(?:when|whenever|that|if|after|because) i|you|your"),
    words(
        2.5,
        r"objected|complained|annoy\w+|irritat\w+|bother\w+|appreciate\w*",
        "patroni[sz]ing|condescending",
    ),
    # One thing is ranked against another, or given its place.
    words(1, "over|before|instead|rather|than|only|not|max|at most|ever|every"),
    words(1, "(?:is|are|gets?|stays?|goes|go) (?:not |never |always )?(?:to be|for|left|in|at|as)"),
    words(1.5, "should(?:n'?t)?|must(?:n'?t)?|unless|without asking|off.limits|welcome"),
    words(1.5, "(?:is|are) (?:fine|ok|okay|enough|not wanted|unwelcome|noise|better)|beats?"),
    anywhere(1, ", (?:not|never|no|then) ", r"\b(?:any|anything|every time)\b"),
    words(1, "commit messages?|variable names?|type hints?|code review|tabs"),
    # A rule has no date.
    words(-1.5, "(?:was|were|had|went|took|got|came|made|broke|ago|today|yesterday|since|last)(?!.* i )"),
    anywhere(3, "不要|总是|务必|请|回答|回复|以后|偏好|ください|しないで|必ず|こと。?$"),
)

_LIFE = (
    words(
        3,
        rf"(?:wants?|hopes?|plans?|aims?|would like|would love|intends?) to(?! {_FROM_THE_AGENT})",
        after=_SUBJECT,
    ),
    words(2.5, "thinking (?:about|of)|considering|trying to|looking forward|saving (?:up|for)"),
    words(2.5, "(?:main|current|top) (?:focus|priority)|focus(?:ed|ing)? (?:is|on|this|for)"),
    words(2.5, "burn(?:ed|t) out|laid off|passed away|new (?:job|role)|job (?:offer|hunt|search)|days? off"),
    words(2.5, "lives?|works? (?:as|at|from|remotely)|speaks|is an?|am an?|grew up|name is", after=_SUBJECT),
    # The person is the unspoken subject.
    words(
        1.5,
        "has|had|is|was|been|got|keeps|still|can'?t|hasn'?t|haven'?t|says|said|seems|sounded|finds|barely",
        "started|signed|took|spent|won|lost|passed|failed|turned|gave|ran|went|quit|joined|bought",
        after=_SUBJECT,
    ),
    words(1.2, r"\w{3,}ing|i'm|i am|my|finally", after="^"),
    words(
        1,
        *WEEKDAY_NAMES,
        "days?|week|month|morning|afternoon|noon|again|still|since",
        *(month for month in MONTH_NAMES if month != "may"),
        r"\d ?[ap]m",
    ),
    words(
        1,
        "lately|these days|(?:this|next|last) (?:year|month|week)",
        "years|months|weeks|spring|summer|autumn|winter",
    ),
    anywhere(3, "感到|压力|焦虑|开心|目标|家人|孩子|搬家|学习|疲れ|不安|嬉し|目標|家族|引っ越|勉強"),
)

_WORK = (
    words(
        2.5,
        "root cause|caused by|turned out|traced to|culprit|went with|decision|set up",
        "down from|up from|no longer|is live|went live|^next:|^todo:",
    ),
    words(1.5, "(?<!from )now"),
    # Versions, measurements and status codes; then names from code.
    anywhere(1.5, r"#\d|\bv?\d+\.\d|(?<!:)\d ?(?:ms|[kmg]b|%|x|s|k? ?[rq]ps)(?!\w)|\b(?:p9\d|[45]\d\ds?)\b"),
    anywhere(1, r"\w_\w|\w\(\)|/\w+/|\w\.(?:py|ts|js|go|rs|json|ya?ml|toml)\b"),
    # A thing is the subject.
    words(0.7, r"(?:\w+ ){1,3}(?:is |are )?\w{3,}ed", after="^"),
    words(0.7, "^the|^we|^our|because|was|were"),
    words(-2, "his|her|him|he|she|my|me|(?:him|her|my)self|themselves"),
    anywhere(3, "修复|实现|部署|重构|迁移|上线|接口|数据库|修正|実装|デプロイ|移行"),
)

CUES = {"soul": _RULE, "user": _LIFE, "work": _WORK}

# The first that matches is the section of user.md.
USER_SECTIONS = {
    "Wins": words(
        1,
        r"proud|(?:got|was|been) (?:promoted|accepted|hired|an? (?:offer|raise))|won(?!')|passed (?!away)\w+",
        r"graduated|personal best|milestone",
    ),
    "Current Focus": words(
        1,
        r"focus\w*|goals?|priority|working (?:on|towards?)|learning|studying|preparing|training for",
        "(?:wants?|trying|aims?|plans?|hopes?) to",
    ),
    "Preferences": words(1, "prefers?|likes|i like|loves?|enjoys?|hates?|dislikes?|favou?rite|would rather"),
    "Identity": words(
        1,
        "name is|lives? in|based in|works? (?:as|at)|born|pronouns|time ?zone|speaks?|years old|native",
        r"(?:is|am|i'm) an? (?:\w+ ){0,2}(?:engineer|developer|designer|student|scientist|manager)",
    ),
}
