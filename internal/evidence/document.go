package evidence

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"unsafe"

	"ralplan/internal/repo"
)

// maxScanned is how much of a file counts. What is longer is data, or generated.
const maxScanned = 512 << 10

// doc is a file, and what a query found in it.
type doc struct {
	path                        string
	isCode, isTest, isGenerated bool
	size, lines                 int
	hits                        []hit // by line
	named                       float64
	namedLines                  []int
	signals                     signals
	score                       float64
}

func scan(ctx context.Context, r *repo.Repo, q *query) ([]doc, error) {
	paths, err := r.Files()
	if err != nil {
		return nil, err
	}
	docs := make([]doc, len(paths))
	err = r.Scan(ctx, paths, func(i int, data []byte) bool {
		// Nothing keeps this view, and copying every file would double the time.
		text := unsafe.String(unsafe.SliceData(data), min(len(data), maxScanned))
		d := doc{path: paths[i], size: len(data), isCode: repo.IsCode(paths[i]), isTest: isTest(paths[i])}
		d.isGenerated = isGenerated(d.path, text)
		d.hits, d.lines = q.match(text, d.isCode && !d.isGenerated)
		// Translations and test data hold every word of a language, and so tell nothing.
		if len(q.natives) > 0 && d.isCode && !d.isTest && !d.isGenerated && !isTranslation(d.path) {
			d.hits = append(d.hits, q.matchNative(text)...)
			slices.SortStableFunc(d.hits, func(a, b hit) int { return cmp.Compare(a.line, b.line) })
		}
		docs[i] = d
		return true
	})
	return slices.DeleteFunc(docs, func(d doc) bool { return d.size == 0 }), err
}

// stemOf is a file's name up to its extension.
func stemOf(name string) string {
	base := path.Base(name)
	return cmp.Or(strings.TrimSuffix(base, path.Ext(base)), base)
}

// subjectOf is the stem of the file that a test is named after, or else its own.
func subjectOf(name string) string {
	subject := strings.TrimPrefix(stemOf(name), "test_")
	for _, suffix := range []string{"_test", "_tests", ".test", ".spec", "_spec", "Test", "Tests"} {
		subject = strings.TrimSuffix(subject, suffix)
	}
	return subject
}

func isTest(name string) bool {
	return subjectOf(name) != stemOf(name) || hasFolder(name, "test", "tests", "__tests__", "testdata", "spec", "e2e")
}

func isTranslation(name string) bool {
	return hasFolder(name, "i18n", "l10n", "locale", "locales", "lang", "langs", "translations")
}

func hasFolder(name string, folders ...string) bool {
	for part := range strings.SplitSeq(path.Dir(name), "/") {
		if slices.Contains(folders, part) {
			return true
		}
	}
	return false
}

func isGenerated(name, text string) bool {
	const headSize, widestAverageLine = 600, 300
	head := strings.ToLower(text[:min(len(text), headSize)])
	isLockFile := strings.HasSuffix(name, ".lock") || strings.Contains(name, "-lock.") || path.Base(name) == "go.sum"
	isMinified := len(text) > 10*widestAverageLine && len(text)/(strings.Count(text, "\n")+1) > widestAverageLine
	return isLockFile || isMinified || strings.Contains(head, "do not edit") || strings.Contains(head, "@generated")
}
