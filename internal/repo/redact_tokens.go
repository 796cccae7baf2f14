package repo

import (
	"regexp"
	"strings"
	"sync"

	"ralplan/internal/text"
)

// shape is a kind of secret that can be told by its looks. The pattern's group
// is the secret; the clue spares most lines the pattern.
type shape struct {
	clue    string
	pattern func() *regexp.Regexp
}

func newShape(clue, pattern string) shape {
	return shape{clue, text.Pattern(pattern)}
}

// start is a word's edge, or an escaped line end inside a string.
const start = `(?:\b|\\n)`

// argument is a word of a command that is no variable, option or placeholder.
const argument = `["']?([^\s"'$<{%\[*-][^\s"'` + "`" + `]{3,})`

var shapes = sync.OnceValue(func() []shape {
	return []shape{
		newShape("gh", start+`(gh[pousr]_[A-Za-z0-9]{20,})`),
		newShape("_pat_", start+`((?:github|dckr)_pat_[\w-]{20,})`),
		newShape("glpat-", start+`(glpat-[\w.-]{20,})`),
		newShape("sk-", start+`(sk-(?:(?:ant|proj|svcacct|admin|or|live|test)-[\w-]{12,}|[A-Za-z0-9]{20,}|[a-z-]{0,12}[A-Z0-9][\w-]{15,}))`),
		newShape("k_live_", start+`([sr]k_live_\w{10,})`),
		newShape("k_test_", start+`([sr]k_test_[A-Za-z0-9]{16,})`),
		newShape("whsec_", start+`(whsec_[A-Za-z0-9+/=]{20,})`),
		newShape("AKIA", start+`(AKIA[A-Z0-9]{16})`),
		newShape("ASIA", start+`(ASIA[A-Z0-9]{16})\b`),
		newShape("AIza", start+`(AIza[\w-]{30,})`),
		newShape("GOCSPX-", start+`(GOCSPX-[\w-]{20,})`),
		newShape("ya29.", start+`(ya29\.[\w.-]{20,})`),
		newShape("xox", start+`(xox[a-z]-[A-Za-z0-9-]{10,})`),
		newShape("xapp-", start+`(xapp-\d-[A-Za-z0-9-]{10,})`),
		newShape("npm_", start+`(npm_[A-Za-z0-9]{30,})`),
		newShape("pypi-", start+`(pypi-Ag[\w-]{30,})`),
		newShape("hf_", start+`(hf_[A-Za-z0-9]{30,})`),
		newShape("gsk_", start+`(gsk_[A-Za-z0-9]{30,})`),
		newShape("xai-", start+`(xai-[A-Za-z0-9]{30,})`),
		newShape("_v1_", start+`(do[opr]_v1_[a-f0-9]{40,})`),
		newShape("shp", start+`(shp(?:at|ca|pa|ss)_[a-fA-F0-9]{32})`),
		newShape("hvs.", start+`(hvs\.[\w-]{24,})`),
		newShape("SG.", start+`(SG\.[\w-]{16,}\.[\w-]{16,})`),
		newShape("AGE-SECRET", `(AGE-SECRET-KEY-1[A-Z0-9]{50,})`),
		newShape("eyJ", start+`(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,})`),
		newShape("LS0tLS1CRUdJTi", `(LS0tLS1CRUdJTi[A-Za-z0-9+/]{60,}=*)`), // PEM, encoded once more
		newShape("hooks.slack.com/", `hooks\.slack\.com/\w+/([\w/]{20,})`),
		newShape("/api/webhooks/", `/api/webhooks/\d+/([\w-]{30,})`),
		newShape("://", `://[^\s/:@"'<>]*:([^\s/@"'<>${%*][^\s/"'<>]*)@[\w\[$]`),
		newShape("@tcp(", `\w:([^\s:"'${%][^\s"']*)@tcp\(`),
		newShape("earer ", `\b[Bb]earer ([\w.~+/-]*\d[\w.~+/-]{15,}=*|[\w.~+/-]{15,}\d[\w.~+/-]*=*)`),
		newShape("://", `://[^\s/:@"'<>]+:([A-Za-z][\w+=!-]*/[\w+/=!-]*[\w=!])@[\w.-]+[:/]`), // a password with a slash
		newShape("://", `://([A-Za-z0-9_-]{28,})@`),
		newShape("uthorization", `uthorization\W{1,8}[A-Z]\w+ ([\w.~+/-]*[\dA-Z][\w.~+/-]{11,}=*|[\w.~+/-]{11,}\d[\w.~+/-]*=*)(?:[\s"'\\]|$)`),
		newShape("Basic ", `(?i:authorization)\W{1,8}Basic ([A-Za-z0-9+/]{12,}=*)`),
		newShape("Cookie", `Cookie\W.*?(?i:sess\w*|sid)=([\w%.+/-]{16,})`),
		newShape("sig=", `[?&;]sig=([\w%+/]{30,}=*)`),
		newShape(":AA", `\d{8}:(AA[\w-]{33})`),  // Telegram
		newShape(`"d"`, `"d": ?"([\w-]{40,})"`), // a private JSON Web Key
		newShape("mysql", `\bmysql\w* (?:[^|;&]*? )??-p`+argument),
		newShape("sshpass", `\bsshpass -p ?`+argument),
		newShape(" login ", `\b(?:docker|podman|az|oc|registry) login (?:[^|;&]*? )??-p `+argument),
		newShape("redis-cli", `\bredis-cli (?:[^|;&]*? )??-a `+argument),
		newShape("curl ", `\bcurl (?:[^|;&]*? )??(?:-u|--user) ["']?[^\s:]+:`+argument),
		newShape("SecureString", `ConvertTo-SecureString (?:-String )?["']`+argument),
		newShape("IDENTIFIED", `IDENTIFIED (?:WITH \w+ )?BY `+argument),
		newShape("identified", `identified (?:with \w+ )?by '`+argument+`' *;`),
	}
})

func redactTokens(line string) string {
	const shortest = 10
	if len(line) < shortest {
		return line
	}
	for _, shape := range shapes() {
		if !strings.Contains(line, shape.clue) {
			continue
		}
		var out strings.Builder
		done := 0
		for _, match := range shape.pattern().FindAllStringSubmatchIndex(line, -1) {
			out.WriteString(line[done:match[2]] + marker)
			done = match[3]
		}
		line = out.String() + line[done:]
	}
	return line
}
