"""Classes of English words that tell a rule from a piece of work and from a person's life."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Verbs that open an order.
ORDERS = _words("""
    add address admit aim answer apologise apologize apply ask assume avoid be begin break build bump call
    challenge check choose cite clarify clean close comment commit confirm consider copy create cut default
    delete describe disagree do document double-check drop edit end err explain favor favour finish fix flag
    focus follow format get give go group handle include indent keep label lead leave let limit link lint
    list log look make mark match mention merge mirror move name note offer omit open paste pause pick pin
    place point prefer prefix present preserve print propose provide push put quit quote raise reach read
    rebase refer refrain remind remove rename reply report reproduce resist respect respond return reuse
    review run say search send set show sign skip sort speak spell split squash start state stay stick stop
    suggest summarise summarize surface take talk tell test think treat trust try type update use verify
    wait warn wrap write
""")

# Past forms that report work on a project.
WORK_DONE = _words("""
    added adopted archived audited automated backfilled backported benchmarked bisected built bumped bundled
    cached capped changed chose cleaned configured consolidated containerized converted created cut debugged
    decided decoupled deduplicated deleted deployed deprecated designed disabled dockerized documented
    downgraded dropped enabled extracted fixed flattened hardened implemented improved indexed inlined
    instrumented integrated introduced investigated landed launched merged migrated moved optimised
    optimized patched picked pinned ported profiled prototyped published pushed raised rebased rebuilt
    redesigned reduced refactored released removed renamed reorganized repaired replaced resolved restored
    restructured retired reverted reworked rewrote ripped rolled rotated scaffolded settled shipped
    simplified solved sped split squashed swapped switched tagged traced tracked tuned tweaked updated
    upgraded wired wrote
""")

SYSTEMS = _words("""
    account adapter admin adr alert algorithm analytics android api app architecture asset async attachment
    auth autocomplete aws backend backfill backoff backup batch benchmark billing binary blob browser bucket
    buffer bug build bundle button cache callback canary cart cascade cdn cert certificate chart checkout
    checksum chrome ci cli client cluster column compiler component concurrency config connection constraint
    consumer container cookie cors counter coverage cpu crash crawler cron css csv cursor daemon dashboard
    database db deadlock debounce deploy deployment desktop dialog digest disk dns docker domain driver
    dropdown duplicate e2e elasticsearch email encoding endpoint engine enum environment event expiry export
    exporter fallback feature field filter firefox firmware fixture flaky font footer form framework
    frontend gateway gpu graphql grpc handler hash header hook host hotfix html http icon idempotency
    idempotent image importer index ingest ingestion instance integration inventory invoice ios java jitter
    job json jwt kafka kernel key kubernetes lambda latency layer layout leak linux listener load loader
    locale lock log logging login lookup loop mailer memory metric microservice middleware migration mobile
    modal model module mongodb monolith monorepo mutex mysql navbar network nginx nightly node notification
    null oauth offline onboarding order origin orm outage overflow page pagination parser partition password
    patch payload payment pdf permissions pipeline platform plugin pod poller polling pool port postgres
    prefetch prod production profile protocol provider proxy query queue race rate-limit react record
    redirect redis refund regex regression release render renderer replica repository request rest retries
    retry rewrite rollback rollout route router row runner runtime rust s3 safari scheduler schema scraper
    screen sdk search serializer server service session settings shard sidebar signature signup site
    snapshot socket spike sql sqlite ssl sso staging startup state storage store stream stripe subscription
    suite sync table template tenant terraform thread throttle throughput thumbnail timeout timestamp
    timezone tls toggle token tracing traffic transaction transcoding ui unicode upload url utc utf
    validation validator vendor version viewport vm wasm webhook websocket widget worker workflow yaml
""")

LIFE = _words("""
    accident adhd alarm allergic ankle anniversary apartment appointment audience aunt award baby band bed
    bereavement bike bills birthday bootcamp born boss boxes boyfriend breakfast breakup brother
    brother-in-law burnout bus cafe camping cancer car career cat certification chemo chess childcare choir
    christmas church city climbing clinic club coffee cofounder colleague college colorblind commute concert
    conference contract cooking course cousin coworker cv dad dating daughter daycare debt degree dentist
    diagnosed diagnosis died diet dinner dissertation divorce doctor dog drinking driving dyslexic employer
    engaged evening ex exam exercise eyes father fever fiance fiancee fitness flatmate flu founder freelance
    freelancing friend funeral game garden girlfriend graduate graduated graduation grandad grandfather
    grandma grandmother grandpa grandparent granny guitar gym headache hiking hired hobby holiday honeymoon
    hospital house hurt hurts husband ill illness in-law income injury insomnia interview jog keynote kid
    kitchen kitten knee landlord lawyer layoff lesson letter loan lunch marathon married maternity meal
    medication meditation meetup mentor midnight migraine mom mortgage mother mother-in-law mountain mum nap
    neck neighbor neighbour nephew newborn niece novel nursery offer office on-call pain painting parental
    paternity people pet phd photography physio piano portfolio pottery pregnant prize puppy raise recruiter
    redundancy rejection relationship relocating rent resigned retire reunion roommate runway sabbatical
    salary savings school semester shoulder sick sister sleeping slept smoking sober son speaker spouse
    stage student studying surgery swim swimming teacher team teammate therapist therapy thesis toddler town
    travel traveling travelling trip trophy tuition twin uncle university vacation vegan vegetarian vet
    volunteer walk wedding weekend wife workout wrist yoga
""")

FEELINGS = _words("""
    afraid ambition angry anxiety anxious ashamed aspire beaming bitter bored burnt buzzing celebrate
    celebrated celebrating cheerful concentrate concentrating confident cried crying dejected delighted
    demoralised demoralized depressed disappointed discouraged distracted doubt doubting drained dread
    dreading dream dreaming ecstatic elated embarrassed energised energized energy envious excited exhausted
    fear fed-up feel feeling felt frazzled fried frustrated fulfilled glad glum grateful grief grieving
    guilty gutted happier happy heartbroken homesick hope hopeful hopeless hoping imposter impostor insecure
    inspired intimidated isolated jealous knackered lonely loving miserable mood motivated motivation nerves
    nervous numb optimistic overwhelmed pleased pressure procrastinate procrastinating proud regret relieved
    restless rough rusty sad scared shaken shattered stoked stressed struggle struggling stuck terrified
    thrilled tired unhappy unmotivated upset wiped worn worried worry worrying
""")

# What a conversation with an agent, and its manners, are made of.
CONDUCT = _words("""
    adjective analogy answer apologies apologising apologize apologizing apology approval approve assistant
    assumption blunt bold brevity brief bullet candid caps casual caveat chat chatty citation clarifying
    clarity clever comment compliment concise confirm confirmation convention correction criticism critique
    diff direct disclaimer docstring em-dash emoji english example exclamation explain explanation feedback
    filler flattery fluff formal formatting grammar greeting guess guessing heading hedge hedging hint
    honest humor humour indentation jargon joke lecture lowercase markdown metaphor naming nitpick opinion
    option oxford padding paragraph permission phrase phrasing plain pleasantries pleasantry polite praise
    preamble prose punctuation pushback question readability readable reasoning reassurance recap recommend
    recommendation reminder reply response sarcasm semicolon sentence sign-off slang small-talk snippet
    spelling style
    sugarcoating suggestion summary swearing tangent terse tldr tone trade-off tradeoff unasked uncertain
    unprompted unsolicited unsure verbose voice walkthrough word wording
""")

# Words of the trade. They stand in rules as often as in reports of work, and seldom in a life.
CRAFT = _words("""
    abstraction argument bash branch change class code codebase command commit dependency directory doc
    documentation edit error exception file flag folder function git helper identifier import javascript lib
    library line lint linter lockfile main merge method mock npm output package path pr python rebase
    refactor repo review script shell stdlib string syntax task terminal test todo tool type typescript
    variable warning
""")

# Words of a life that programs have borrowed.
BORROWED = _words("""
    book child children confidence family flat goal health home learning lease life manager miss money night
    panic parent partner promoted promotion sleep stress visa weight
""")
