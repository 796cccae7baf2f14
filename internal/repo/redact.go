package repo

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"path"
	"strings"
	"unicode/utf8"

	"ralplan/internal/text"
)

// marker stands where a secret was.
const marker = "[redacted]"

// Redact replaces the secrets in text, and keeps its lines where they are.
func Redact(text string) string { return redactor{}.text(text) }

// redactor works in two steps: private keys, which span lines, and then each
// line with the one before it. A search can so redact just the lines that it looks at.
type redactor struct {
	// A bare word is a value in settings, and a name in code. Elsewhere its looks decide.
	isConfig, isCode bool
}

func redactorFor(name string) redactor {
	base := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(path.Base(name)), ".j2"), ".erb")
	switch cmp.Or(path.Ext(base), base) {
	case "makefile", "dockerfile", ".yaml", ".yml", ".ini", ".cfg", ".cnf", ".conf", ".properties", ".toml", ".example", ".sample", ".template", ".dist":
		return redactor{isConfig: true}
	case ".sh", ".bash", ".zsh":
		return redactor{}
	}
	return redactor{isCode: IsCode(name)}
}

func (r redactor) text(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	before := ""
	for line := range strings.Lines(string(redactKeys([]byte(text)))) {
		content := strings.TrimRight(line, "\r\n")
		out.WriteString(r.line(before, content))
		out.WriteString(line[len(content):])
		before = content
	}
	return out.String()
}

func (r redactor) line(before, line string) string {
	return r.encoded(r.wrapped(before, loginArguments(r.values(redactTokens(line)))))
}

// encoded redacts a setting whose value is a secret in base64, as in Kubernetes.
func (r redactor) encoded(line string) string {
	if !r.isConfig {
		return line
	}
	value := strings.Trim(line[strings.LastIndexByte(line, ' ')+1:], `"'`)
	if decoded, err := base64.StdEncoding.DecodeString(value); err == nil && utf8.Valid(decoded) && Redact(string(decoded)) != string(decoded) {
		return strings.ReplaceAll(line, value, marker)
	}
	return line
}

var (
	keyHeader = text.Pattern(`BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)? ?-+`)
	base64Run = text.Pattern(`\\[nr]|[A-Za-z0-9+/]{20,}=*|[A-Za-z0-9+/]{2,}=+`)
	// keyTail is a key's short last line, which is too like a word to be told alone.
	keyTail = text.Pattern(`(^[\s"'#*|]*|\](?:\\r)?(?:\\n| ))[A-Za-z0-9+/]+((?:\\[rn])*[\s"',+-]*)$`)
)

// redactKeys blanks the body of each private key, whether it stands alone, in
// quoted pieces or on one line. Code that only mentions the header has no body.
func redactKeys(data []byte) []byte {
	if !bytes.Contains(data, []byte("VATE KEY")) {
		return data
	}
	// patience counts down the lines that are no body, such as Proc-Type and DEK-Info.
	const afterHeader, inBody = 5, 6
	out := make([]byte, 0, len(data))
	patience := 0
	for line := range bytes.Lines(data) {
		for len(line) > 0 {
			if patience == 0 {
				header := keyHeader().FindIndex(line)
				if header == nil {
					break
				}
				out, line, patience = append(out, line[:header[1]]...), line[header[1]:], afterHeader
			}
			body, _, ended := bytes.Cut(line, []byte("--END "))
			blanked := base64Run().ReplaceAllFunc(body, blankKeyRun)
			if wasBody := patience == inBody; wasBody || !bytes.Equal(blanked, body) {
				blanked = keyTail().ReplaceAll(blanked, []byte("${1}"+marker+"${2}"))
			}
			out, line = append(out, blanked...), line[len(body):]
			switch {
			case ended:
				patience = 0
			case bytes.Equal(blanked, body):
				patience--
			default:
				patience = inBody
			}
		}
		out = append(out, line...)
	}
	return out
}

func blankKeyRun(run []byte) []byte {
	isIdentifier := len(run) < 40 && !bytes.ContainsAny(run, "0123456789+/=")
	if isIdentifier {
		return run
	}
	return []byte(marker)
}
