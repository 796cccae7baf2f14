package gate

// kind is a set of the things that a piece of a request can be. All 64 bits are taken.
type kind uint64

// Each group of kinds is looked for on its own, so that a long term hides the
// shorter ones of its own group only. words/en.txt shows what each kind holds.
const (
	// How well defined the work is.
	code kind = 1 << iota
	reference
	planFile
	number
	quotation
	part
	state
	condition
	action
	change
	mend
	scaling
	wish
	purpose
	hedge
	quality
	complaint
	openVerb
	openScope
	project
	slight
	ordinary

	// What the work touches.
	credential
	guarding
	role
	allowing
	safeguard
	waiving
	migration
	moving
	tooling
	database
	schema
	destruction
	erasing
	records
	incident
	production
	failure
	urgency
	collapse
	personal
	handling
	money
	reckoning
	breakage
	api
	public
	altering
	people
	cosmetic
	content
	surface
	routine
	grave
	innocent

	// Whether a mode's name is a command.
	before
	after
	opener
	courtesy
	mention
	asking

	// These end a clause, in either of the first two groups.
	joiner
	pause

	// One such word is both halves of a pair.
	security = credential | guarding
	privacy  = personal | handling
	payment  = money | reckoning

	shapeKinds   = credential - code | joiner | pause
	riskKinds    = before - credential | joiner | pause
	commandKinds = joiner - before
)

// sections are the headings of a vocabulary file.
func sections() map[string]kind {
	return map[string]kind{
		"code": code, "number": number, "part": part, "state": state, "condition": condition,
		"action": action, "change": change, "hedge": hedge, "quality": quality,
		"complaint": complaint, "open verb": openVerb, "open scope": openScope, "project": project,
		"slight": slight, "ordinary": ordinary, "joiner": joiner, "pause": pause,
		"mend": mend, "scaling": scaling, "wish": wish, "purpose": purpose,

		"security": security, "credential": credential, "guarding": guarding, "role": role, "allowing": allowing,
		"safeguard": safeguard, "waiving": waiving,
		"migration": migration, "moving": moving, "tooling": tooling, "database": database, "schema": schema,
		"destruction": destruction, "erasing": erasing, "records": records,
		"incident": incident, "production": production, "failure": failure, "urgency": urgency, "collapse": collapse,
		"privacy": privacy, "personal": personal, "handling": handling,
		"payment": payment, "money": money, "reckoning": reckoning,
		"breakage": breakage, "api": api, "public": public, "altering": altering, "people": people,
		"cosmetic": cosmetic, "content": content, "surface": surface, "routine": routine, "grave": grave, "innocent": innocent,

		"before mode": before, "after mode": after, "opener": opener,
		"courtesy": courtesy, "mention": mention, "asking": asking,
	}
}

// has reports whether k holds any of the other kinds.
func (k kind) has(other kind) bool { return k&other != 0 }
