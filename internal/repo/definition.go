package repo

import (
	"path"
	"strings"
)

// IsCode reports whether a file is in a programming language, by its name.
func IsCode(name string) bool {
	switch strings.ToLower(strings.TrimPrefix(path.Ext(name), ".")) {
	case "go", "py", "pyi", "pyx", "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte", "astro",
		"rs", "java", "kt", "kts", "scala", "groovy", "clj", "c", "h", "cc", "cpp", "cxx", "hh", "hpp", "cu", "m", "mm", "s",
		"cs", "fs", "vb", "swift", "dart", "rb", "rake", "php", "pl", "pm", "lua", "r", "jl", "ex", "exs", "erl", "hs", "ml",
		"zig", "nim", "sol", "sh", "bash", "zsh", "ps1", "sql", "proto", "graphql", "prisma", "tf",
		"html", "erb", "css", "scss":
		return true
	}
	return false
}

// Defines reports whether a line of code defines the name that stands between
// before and after. It goes by the line's looks, the same way in every language.
func Defines(before, after string) bool {
	lead, next := strings.TrimSpace(before), strings.TrimSpace(after)
	if hasAnyPrefix(lead, "//", "/*", "*", "--", `"`, "'", "import ", "from ") || strings.HasPrefix(lead, "#") && lead != "#define" {
		return false
	}
	last := lead[strings.LastIndexAny(lead, " \t(")+1:]
	switch last {
	case "func", "def", "defp", "defmodule", "fn", "fun", "function", "function*", "sub", "class", "interface", "trait", "protocol",
		"type", "typealias", "record", "object", "module", "mod", "namespace", "message", "service", "rpc", "macro_rules!", "#define":
		return len(before) > len(strings.TrimRight(before, " \t"))
	case "struct", "enum", "union":
		return next == "" || hasAnyPrefix(next, "{", "(", "<", ":", ";", "implements")
	case "const", "var", "let", "val", "static", "mut":
		if next == "" || hasAnyPrefix(next, "=", ":", ";") || lead == "var" || lead == "const" {
			return true
		}
	case "TABLE", "EXISTS", "table", "exists":
		return strings.HasPrefix(strings.ToUpper(lead), "CREATE ")
	}
	switch {
	case strings.HasPrefix(lead, "func (") && strings.Count(lead, ")") == 1 && strings.HasSuffix(lead, ")"):
		return hasAnyPrefix(after, "(", "[") // a method in Go
	case lead == "def self." || strings.HasPrefix(lead, "function ") && !strings.Contains(lead, "("):
		return true
	case lead == "" && len(before) <= 1 && strings.HasPrefix(next, "=") && !strings.HasPrefix(next, "=="):
		return before == "" || strings.HasPrefix(next, "= iota") || strings.HasPrefix(next, "= errors.New")
	case strings.HasPrefix(next, "= function") || strings.HasPrefix(next, ": function"):
		return true
	}
	return hasAnyPrefix(after, "(", "<") && isSignature(lead, next)
}

// isSignature recognises a function with no keyword, as in C, Java and classes in JavaScript.
func isSignature(lead, next string) bool {
	if strings.ContainsAny(lead, "=(.!|+{\"") || strings.HasSuffix(lead, ",") || strings.HasSuffix(lead, "->") {
		return false
	}
	first, _, _ := strings.Cut(lead, " ")
	switch first {
	case "return", "new", "await", "throw", "raise", "yield", "if", "elif", "else", "for", "while", "switch", "match", "case",
		"go", "defer", "assert", "with", "not", "and", "or", "}", "&&", "?", ":":
		return false
	case "":
		return strings.HasSuffix(next, "{") && strings.Count(next, "(") == strings.Count(next, ")") && !strings.Contains(next, `"`)
	}
	isQualifiedCall := strings.HasSuffix(lead, "::") && !strings.Contains(lead, " ")
	return !strings.HasSuffix(next, ";") && !isQualifiedCall && !strings.HasSuffix(strings.TrimSuffix(lead, "::"), ":")
}
