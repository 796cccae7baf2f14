package repo_test

import (
	"encoding/base64"
	"strconv"
	"strings"
	"testing"

	"ralplan/internal/repo"
)

func TestRedactsSecrets(t *testing.T) {
	const random = "wJalrXUtnFEMI7K7MDENG4bPxRfiCY9sT2uV0aQz"
	for _, test := range []struct{ file, text, secret string }{
		{"a.go", `const t = "@"`, token},
		{"a.md", `Use @.`, "sk-" + "ant-api03-" + random},
		{"a.py", `stripe.use('@')`, "sk_" + "live_" + random},
		{"a.tf", `id = @`, "AKIA" + "Q7XN2M4PL6RT8VW3"},
		{"a.js", `x("a\n@")`, "xox" + "b-1234567890-abcdefghij"},
		{"a.txt", `@`, "eyJ" + "hbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJlMQ"},
		{"a.go", `dsn := "postgres://app:@@db:5432/x"`, "hunter2"},
		{"a.sh", `curl -H "Authorization: Bearer @"`, random},
		{"a.sh", `export DB_PASSWORD=@`, "pa&ss;word"},
		{"a.sh", `deploy --token @`, random},
		{"Dockerfile", `ENV API_KEY @`, random},
		{"a.yaml", `  password: @ # prod`, "hunter"},
		{"a.yaml", `db: ${DB_PASSWORD:-@}`, "hunter2"},
		{"a.yaml", "- name: DB_PASSWORD\n  value: \"@\"", "hunter2"},
		{"a.yaml", "client_secret: >-\n  @", random},
		{"a.properties", `spring.datasource.password=@`, "tunafish"},
		{"a.json", `{"user":"a","password":"@","b":1}`, "correct-horse"},
		{"a.json", `"{\"apiKey\":\"@\"}"`, random},
		{"a.xml", `<password>@</password>`, "tunafish"},
		{"a.cs", `"Server=db;Password=@;Pooling=true"`, "hunter2"},
		{"a.py", `SECRET_KEY = '@'`, "django-insecure-a8#k!2"},
		{"a.py", `passphrase: str = "@"`, "correct horse battery"},
		{"a.py", `os.getenv("DB_PASSWORD", "@")`, "hunter2"},
		{"a.ts", "const apiKey =\r\n  \"@\";", random},
		{"a.ts", `const s = process.env.JWT_SECRET || "@";`, "changeit"},
		{"a.rb", `api_key = "@"`, "qwertyuiopasdfghjkl"},
		{"a.md", `Log in with @`, "sk-" + "staging-QWERTYUIOPASDFGHJKL"},
		{"a.rb", `MAPS_KEY_PROD = "@"`, random},
		{"a.java", `client.setPassword("@");`, random},
		{"a.go", "token := `@`", strings.Repeat(random, 9)},
		{"a.sh", `KEYSTORE_PASSWORD=@`, "hunter2"},
		{"a.sh", `mysqldump -u root -p@ shop`, "hunter2"},
		{"a.sh", `sshpass -p '@' ssh host`, "hunter2"},
		{"a.sh", `curl -u admin:@ localhost`, "hunter2"},
		{"a.sh", `docker login -u ci -p @`, "hunter2"},
		{"a.sh", `deploy --password @ --now`, "hunter2"},
		{"a.sh", `redis-cli -a @ ping`, "hunter2"},
		{"a.sh", `git clone https://@@example.com/a`, random},
		{"a.sh", `AWS_SECRET_ACCESS_KEY=@`, "/" + random},
		{"a.go", `jwtSecret := []byte("@")`, "Summer2024"},
		{"a.rs", `const TOKEN: &'static str = "@";`, random},
		{"a.py", `api_key: Optional[str] = """@"""`, random},
		{"a.py", `parser.add_argument("--password", default="@")`, "Summer2024"},
		{"a.toml", `pw = "@"`, "hunter"},
		{"a.yaml", "password:\u00a0@", "hunter"},
		{"a.ps1", `ConvertTo-SecureString "@" -AsPlainText`, "hunter2"},
		{"Makefile", `DB_PASS ?= @`, "hunter"},
		{"Dockerfile", `ENV DB_PASSWORD @`, "hunter2"},
		{"a.sql", `CREATE USER app WITH PASSWORD '@';`, "hunter2"},
		{"a.sql", `CREATE USER app IDENTIFIED BY '@';`, "hunter"},
		{"a.java", `getConnection(url, "root", "@");`, "Summer2024"},
		{"a.java", `props.put("password", "@");`, "hunter2"},
		{"a.kt", `val dbPass = "@"`, "hunter"},
		{"a.py", `url = "mongodb://app:@@db/x"`, "hunter/2x"},
		{"a.py", `{"Authorization": "KakaoAK @"}`, random},
		{"a.py", `SECRET_KEY = '@'`, random + "$(%s"},
		{"a.xml", `<add key="SmtpPassword" value="@" />`, "hunter"},
		{"a.xml", `<string name="maps_api_key">@</string>`, random},
		{"a.plist", "<key>API_KEY</key>\n<string>@</string>", random},
		{"a.json", "\"key\": \"api_token\",\n\"value\": \"@\"", random},
		{"a.tf", "variable \"db_password\" {\n  default = \"@\"", "hunter"},
		{"a.ini", `password = @`, "correct horse battery"},
		{"a.ini", `password = @ ; the old one`, "hunter2"},
		{"a.yaml", `  DATABASE_URL: @`, base64.StdEncoding.EncodeToString([]byte("postgres://app:hunter2@db/x"))},
		{"a.yaml.j2", "api_keys:\n  - @", random},
		{"a.md", `**Password:** @`, "Summer2024"},
		{"a.md", `The password is @ for now`, "Summer2024"},
		{"a.md", `DB 비밀번호: @`, "hunter2"},
		{"a.md", `数据库密码：@`, "tr0ub4dor!"},
	} {
		place := func(value string) string { return strings.Replace(test.text, "@", value, 1) }
		r := open(t, folder(t, files{test.file: place(test.secret)}))
		lines, err := r.Lines(test.file)
		must(t, err)
		if got, want := strings.Join(lines, "\n"), strings.ReplaceAll(place("[redacted]"), "\r", ""); got != want {
			t.Errorf("%s: got %q, want %q", test.file, got, want)
		}
		wantText(t, look(t, r, "search", `{"pattern":`+strconv.Quote(`\Q`+test.secret[:5])+`}`), "no match")
	}
}

func TestRedactsPrivateKeys(t *testing.T) {
	const tail = "Qz9v"
	for _, between := range []string{"\n", "\r\n", `\n`, " ", "\n    ", "\\n\" +\n\t\"", "\n * "} {
		for _, start := range []string{begin, begin + between + "Proc-Type: 4,ENCRYPTED" + between} {
			text := "before\n" + strings.Join([]string{start, keyLine, keyLine, tail, end}, between) + "\nafter " + keyLine
			got := repo.Redact(text)
			key, after, _ := strings.Cut(got, "after ")
			wantNone(t, key, keyLine[:8], keyLine[50:], tail)
			wantText(t, key, "before\n", begin, end)
			if after != keyLine || strings.Count(got, "\n") != strings.Count(text, "\n") {
				t.Errorf("more than the key changed in %q", got)
			}
		}
	}
}

func TestLeavesCodeAlone(t *testing.T) {
	for line := range strings.Lines(`password = request.form["password"]
password := os.Getenv("DB_PASSWORD")
Password: cfg.Password,
token: OAuth2Token
secret = base64Secret
login(user=name, password=password1, retries=3)
const tokenHeader = "X-Auth-Token"
const PasswordField = "user_password"
errors.password = "Password is too short"
"password": "비밀번호",
if password == "" || token != nextToken2 {
<input type="password" name="password" autocomplete="current-password">
DB_PASSWORD=$DB_PASSWORD
api_key: "${API_KEY}"
password = "<your password>"
env = append(env, "PWD="+dir, "PASSWORD=" + p + "x")
url := "postgres://%s:%s@%s/db"
git clone ssh://git@example.com:22/x.git
import "go/token"
{token: "keyword.control.import"},
key := "user:1234:profile"
private_key = "./certs/server2024.pem"
class="task-list-item-checkbox-container-wide sk-folding-cube-animation"
checksum = "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08"
max_tokens = 100000
bypass = "always"
password = hash("sha256", input)
mysql -u root -p shop && mysql -p"$PW" --port 3306
docker run -p 8080:80 image
connect("localhost", "database1")
a row is identified by its number
the password is base64-encoded
// Bearer authentication-is-described-elsewhere
` + "if strings.HasPrefix(s, \"" + begin + "\") {\n") {
		if got := repo.Redact(line); got != line {
			t.Errorf("%q became %q", line, got)
		}
	}
	parser := "start = \"" + begin + "\"\nreturn parseUnencryptedPrivateKey(data)\n"
	if got := repo.Redact(parser); got != parser {
		t.Errorf("a parser became %q", got)
	}
}

func TestWithholdsKeyFilesAsPeopleNameThem(t *testing.T) {
	for want, names := range map[bool]string{
		true: `.env copy,env.production,.env.local,prod.tfvars.json,secrets.dev.yaml,secrets.properties,ci_accessKeys.csv,.zsh_history,` +
			`password.txt,github_token.txt,secrets/db_password,a/.docker/config.json`,
		false: `.env.example,env.production.ts,secrets.example.yaml,secrets.go,secrets/store.go,tokens.json,order_history,.envoy`,
	} {
		for name := range strings.SplitSeq(names, ",") {
			if repo.Withheld(name) != want {
				t.Errorf("%s: withheld is %t", name, !want)
			}
		}
	}
}

func TestHistoryHoldsNoSecret(t *testing.T) {
	key := func(middle string) string {
		return begin + "\n" + strings.Repeat(keyLine+"\n", 9) + middle + "\n" + strings.Repeat(keyLine+"\n", 9) + end + "\n"
	}
	dir := committed(t, files{"a.go": "t := \"" + token + "\"\n", "key.txt": key(keyLine), ".env": "HIDDEN", "local.cfg": "HIDDEN"})
	first := run(t, dir, "rev-parse", "HEAD")
	run(t, dir, "rm", "-q", ".env", "local.cfg")
	write(t, dir, files{"a.go": "t := load()\n", "key.txt": key("A" + keyLine[1:]), ".gitignore": "local.cfg\n"})
	second := commit(t, dir, "Revoke "+token+"\n\nIt was "+token)
	run(t, dir, "checkout", "-qb", "private")
	write(t, dir, files{"notes": "HIDDEN"})
	other := commit(t, dir, "elsewhere")
	run(t, dir, "checkout", "-q", second)
	r := open(t, dir)
	all := ""
	for _, args := range []string{
		`{}`, `{"commit":"` + first + `"}`, `{"commit":"` + second + `"}`, `{"commit":"` + other + `"}`, `{"commit":"HEAD","path":".env"}`,
		`{"commit":"HEAD","path":"local.cfg"}`, `{"commit":"HEAD~:.env"}`, `{"commit":"--patch"}`, `{"path":":(glob)**"}`,
	} {
		all += look(t, r, "history", args)
	}
	wantNone(t, all, token[4:12], keyLine[1:12], "HIDDEN")
	wantText(t, all, "Revoke [redacted]", "-t := \"[redacted]\"\n+t := load()", "--- .env (withheld)", "--- local.cfg (withheld)")
	wantText(t, look(t, r, "history", `{"commit":"HEAD^{/`+token[:8]+`}"}`), "is not a commit")
}

func FuzzRedact(f *testing.F) {
	f.Add("password = \"hunter2\"\nname: TOKEN\nvalue: " + token)
	f.Add(begin + "\n" + keyLine + "\nab\n" + end + begin + `\n` + keyLine)
	f.Fuzz(func(t *testing.T, text string) {
		got := repo.Redact(text + "\n" + token)
		if strings.Count(got, "\n") != strings.Count(text, "\n")+1 || strings.HasSuffix(got, token[4:]) {
			t.Errorf("%q became %q", text, got)
		}
	})
}
