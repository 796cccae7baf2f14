package repo

import (
	"path"
	"strings"
)

// Withheld reports whether a path is never shown, whatever it holds.
func Withheld(name string) bool {
	name = strings.ToLower(name)
	for part := range strings.SplitSeq(name, "/") {
		switch part {
		case ".git", ".omc", ".ssh", ".aws", ".gnupg", ".kube", ".azure", ".env", ".envs", ".secrets":
			return true
		}
	}
	return isKeyFile(path.Base(name)) || strings.HasSuffix("/"+name, "/.docker/config.json")
}

func isKeyFile(base string) bool {
	switch base {
	case ".envrc", ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".my.cnf", ".htpasswd", ".git-credentials",
		".dockercfg", ".s3cfg", ".vault-token", ".dev.vars", ".flaskenv", "credentials", "kubeconfig":
		return true
	}
	extension := path.Ext(base)
	stem := strings.TrimSuffix(base, extension)
	switch extension {
	case ".example", ".sample", ".template", ".dist", ".pub":
		return false
	case ".env", ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".kdbx", ".keytab", ".tfstate", ".tfvars":
		return true
	case ".bak", ".backup", ".old", ".orig":
		return isKeyFile(stem)
	case ".json", ".yaml", ".yml", ".toml", ".ini":
		if stem == "secrets" || stem == "credentials" || strings.HasPrefix(stem, "client_secret") {
			return true
		}
	case "":
		return hasAnyPrefix(base, "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", ".env")
	}
	return hasAnyPrefix(base, ".env.", ".env-", ".env_", ".env~")
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}
