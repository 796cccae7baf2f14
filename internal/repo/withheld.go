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
	dir, base := path.Split(name)
	isMounted := path.Base(dir) == "secrets" && hasAnySuffix(base, "password", "token", "key", "secret", ".txt")
	return isMounted || isKeyFile(base) || path.Base(dir) == ".docker" && base == "config.json"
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
	case ".local", ".dev", ".development", ".staging", ".prod", ".production":
		if stem == "env" {
			return true
		}
	case ".json", ".yaml", ".yml", ".toml", ".ini", ".properties", ".csv", ".txt":
		if isStoreOfSecrets(stem, extension) {
			return true
		}
	case "":
		return hasAnyPrefix(base, "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519")
	}
	isShellHistory := stem == "" && strings.HasSuffix(base, "_history")
	return isShellHistory || hasAnyPrefix(base, ".env.", ".env-", ".env_", ".env~", ".env ")
}

func isStoreOfSecrets(stem, extension string) bool {
	if hasAnySuffix(stem, ".example", ".sample", ".template", ".schema") {
		return false
	}
	first, _, _ := strings.Cut(stem, ".")
	isBareValue := extension == ".txt" && hasAnySuffix(stem, "password", "passwords", "secret", "api_key", "apikey", "_token") || stem+extension == "token.txt"
	isFromAWS := extension == ".csv" && hasAnySuffix(stem, "accesskeys", "_credentials", "rootkey")
	return first == "secrets" || first == "credentials" || strings.HasPrefix(stem, "client_secret") ||
		strings.HasSuffix(stem, ".tfvars") || isBareValue || isFromAWS
}
