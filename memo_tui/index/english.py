"""What the ranking knows about English."""

_STOP_WORDS = """
a about above after again against all also am an and any anything are aren as at be because been before being
below between both but by can could couldn d did didn do does doesn doing don done down during each else ever
few for from further had hadn has hasn have haven having he her here hers herself him himself his how i if in
into is isn it its itself just ll m many me might more most much must my myself no nor not now of off on once
only onto or other our ours ourselves out over own please re s same shall she should shouldn so some something
such t than that the their theirs them themselves then there these they this those through to too under until
up upon us ve very was wasn we were weren what when where whether which while who whom whose why will with
would wouldn you your yours yourself
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())

# Words that frame a question more than they name its subject: they help a match, and are not missed.
_FRAMING_WORDS = """
get give go happen keep kind know like likely make mention need note ok okay people person recent recently
remember say sort take tell thing think time type use user want way long often usually currently called named
rule rules policy policies convention conventions guideline guidelines
"""
FRAMING_WORDS = frozenset(_FRAMING_WORDS.split())

# Nouns that say nothing without the word before them: one "size" is no answer about another.
_ATTRIBUTES = """
account address age amount app application class club code color colour cost count data date day file group
issue job length level line list method mode model name number option order page part place plan point policy
price problem process program project rate result review rule schedule service set setting setup size state
status strategy style system team test tool value version work
"""
ATTRIBUTES = frozenset(_ATTRIBUTES.split())

# Forms that no stemmer traces back. Those that are also other words (left, saw, bit) are not here.
_IRREGULAR = """
become:became begin:began,begun break:broke,broken bring:brought build:built buy:bought catch:caught
child:children choose:chose,chosen come:came deal:dealt draw:drew,drawn drink:drank,drunk drive:drove,driven
eat:ate,eaten fall:fell,fallen feed:fed feel:felt fight:fought find:found fly:flew,flown foot:feet
forbid:forbade,forbidden forget:forgot,forgotten freeze:froze,frozen get:got,gotten give:gave,given
go:went,gone,goes grow:grew,grown hang:hung hear:heard hide:hid,hidden hold:held index:indices keep:kept
know:knew,known lead:led learn:learnt lend:lent lose:lost make:made man:men mean:meant meet:met mouse:mice
pay:paid rebuild:rebuilt rewrite:rewrote,rewritten ride:rode,ridden run:ran say:said see:seen seek:sought
sell:sold send:sent shoot:shot show:shown sing:sang,sung sit:sat sleep:slept speak:spoke,spoken spend:spent
stand:stood steal:stole,stolen swim:swam take:took,taken teach:taught tell:told think:thought
throw:threw,thrown tooth:teeth understand:understood wake:woke wear:wore,worn win:won woman:women
write:wrote,written
"""
BASE_FORMS = {
    form: base
    for base, _, forms in (item.partition(":") for item in _IRREGULAR.split())
    for form in forms.split(",")
}

# Words that the stemmer would merge with one that means something else (local, import, product, ...).
_KEPT_APART = """
locale:locales morale finale rationale important:importance,importantly production experiment:experiments
localization:localisation,localize,localise,localized,localised animal:animals community:communities
university:universities container:containers,containerized,containerised terminal:terminals
"""
OWN_STEMS = {
    form: base
    for base, _, forms in (item.partition(":") for item in _KEPT_APART.split())
    for form in (base, *filter(None, forms.split(",")))
}

# Short and long forms, and plain synonyms, that people switch between without noticing.
_SAME = """
db,database k8s,kubernetes postgres,postgresql,pg js,javascript ts,typescript py,python repo,repository
config,configuration,settings auth,authentication,login docs,documentation env,environment prod,production
dev,development dep,dependency lib,library app,application dir,directory,folder msg,message func,function
param,parameter,argument spec,specification admin,administrator info,information perf,performance
i18n,l10n,localization,localisation,translation a11y,accessibility cert,certificate ssl,tls
delete,remove bug,defect error,exception fix,repair deploy,release,ship start,begin finish,complete
buy,purchase big,large small,tiny fast,quick
mother,mom,mum father,dad child,kid grandmother,grandma grandfather,grandpa spouse,wife,husband
holiday,vacation trip,travel,journey movie,film photo,picture,photograph,pic
bike,bicycle,cycling car,vehicle doctor,physician ill,sick,illness dog,puppy,pup cat,kitten
exercise,workout food,meal,dish university,college boss,manager colleague,coworker,teammate
colour,color favourite,favorite behaviour,behavior organise,organize centre,center licence,license
name,called prefer,favorite,favourite
"""
SYNONYMS = [group.split(",") for group in _SAME.split()]
