package gate

// kind is a set of the things that a piece of a request can be.
type kind uint64

// Each group of kinds is looked for on its own, so that a long term hides the
// shorter ones of its own group only.
const (
	// How well defined the work is.
	file kind = 1 << iota
	symbol
	reference
	planFile
	number
	quotation
	part
	state
	condition
	action
	change
	hedge
	softener
	quality
	complaint
	openVerb
	openScope
	project
	slight
	product
	ordinary

	// What the work touches.
	security
	credential
	guarding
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
	privacy
	personal
	handling
	payment
	money
	reckoning
	breakage
	api
	public
	altering
	cosmetic
	surface
	grave
	innocent

	// Whether a mode's name is a command.
	modeName
	before
	after
	opener
	courtesy
	mention
	asking
	idiom

	// joiner starts a new clause, in every group.
	joiner

	shapeKinds   = security - file | joiner
	riskKinds    = modeName - security | joiner
	commandKinds = joiner - modeName
)

// sections are the headings of a vocabulary file.
func sections() map[string]kind {
	return map[string]kind{
		"file": file, "number": number, "part": part, "state": state, "condition": condition,
		"action": action, "change": change, "hedge": hedge, "softener": softener, "quality": quality,
		"complaint": complaint, "open verb": openVerb, "open scope": openScope, "project": project,
		"slight": slight, "product": product, "ordinary": ordinary, "joiner": joiner,

		"security": security, "credential": credential, "guarding": guarding,
		"migration": migration, "moving": moving, "tooling": tooling, "database": database, "schema": schema,
		"destruction": destruction, "erasing": erasing, "records": records,
		"incident": incident, "production": production, "failure": failure,
		"privacy": privacy, "personal": personal, "handling": handling,
		"payment": payment, "money": money, "reckoning": reckoning,
		"breakage": breakage, "api": api, "public": public, "altering": altering,
		"cosmetic": cosmetic, "surface": surface, "grave": grave, "innocent": innocent,

		"mode": modeName, "before mode": before, "after mode": after, "opener": opener,
		"courtesy": courtesy, "mention": mention, "asking": asking, "idiom": idiom,
	}
}

// has reports whether k holds any of the other kinds.
func (k kind) has(other kind) bool { return k&other != 0 }
