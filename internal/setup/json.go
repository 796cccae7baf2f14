package setup

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// jsonFile is JSON, perhaps with comments, that is edited by splicing its text.
// Places are JSON pointers. After an error, every edit does nothing.
type jsonFile struct {
	source string
	root   hujson.Value
	err    error
}

// maxBrackets bounds nesting, since the parser recurses.
const maxBrackets = 50_000

func openJSON(source string) *jsonFile {
	doc := &jsonFile{source: source}
	if strings.TrimSpace(source) == "" {
		doc.source = "{}\n"
	}
	if strings.Count(source, "[")+strings.Count(source, "{") > maxBrackets {
		doc.err = fmt.Errorf("it has more than %d arrays and objects", maxBrackets)
	}
	doc.splice(0, 0, "")
	return doc
}

func (d *jsonFile) splice(from, to int, text string) {
	if d.err == nil {
		d.source = d.source[:from] + lineEnds(d.source, text) + d.source[to:]
		d.root, d.err = hujson.Parse([]byte(d.source))
	}
}

func (d *jsonFile) find(pointer string) *hujson.Value {
	if d.err != nil {
		return nil
	}
	return d.root.Find(pointer)
}

func (d *jsonFile) has(pointer string) bool { return d.find(pointer) != nil }

func (d *jsonFile) text(pointer string) string {
	if value := d.find(pointer); value != nil {
		literal, _ := value.Value.(hujson.Literal)
		return literal.String()
	}
	return ""
}

func (d *jsonFile) elements(pointer string) (pointers []string) {
	for i := 0; d.has(fmt.Sprint(pointer, "/", i)); i++ {
		pointers = append(pointers, fmt.Sprint(pointer, "/", i))
	}
	return pointers
}

// set gives a member a value, and makes the objects above it if need be.
func set[T any](d *jsonFile, pointer string, value T) {
	if old := d.find(pointer); old != nil {
		if text := indented(value, d.margin(old.StartOffset), d.step()); minimal(text) != minimal(old.String()) {
			d.splice(old.StartOffset, old.EndOffset, text)
		}
		return
	}
	parent, name := split(pointer)
	if d.err == nil && !d.has(parent) {
		set(d, parent, struct{}{})
	}
	d.append(parent, '{', func(margin string) string { return fmt.Sprintf("%q: %s", name, indented(value, margin, d.step())) })
}

// push adds a last element to an array, which it makes if need be.
func push[T any](d *jsonFile, pointer string, value T) {
	if !d.has(pointer) {
		set(d, pointer, []T{})
	}
	d.append(pointer, '[', func(margin string) string { return indented(value, margin, d.step()) })
}

func (d *jsonFile) append(pointer string, kind hujson.Kind, child func(margin string) string) {
	container := d.find(pointer)
	if container == nil || container.Value.Kind() != kind {
		d.err = cmp.Or(d.err, errors.New(cmp.Or(pointer, "its top level")+" is not what the host expects"))
		return
	}
	outer := d.margin(container.StartOffset)
	text := "\n" + outer + d.step() + child(outer+d.step())
	end := len(strings.TrimRight(d.source[:container.EndOffset-1], whiteSpace))
	switch children := childrenOf(container); {
	case len(children) == 0 && end == container.EndOffset-1:
		d.splice(end, end, text+"\n"+outer)
	case len(children) == 0:
		d.splice(end, end, text)
	case children[len(children)-1].comma >= 0:
		d.splice(end, end, text+",")
	default:
		last := children[len(children)-1].end
		d.source = d.source[:last] + "," + d.source[last:]
		d.splice(end+1, end+1, text)
	}
}

// drop removes a value, and then each container that held nothing else.
func (d *jsonFile) drop(pointer string) {
	value := d.find(pointer)
	if value == nil {
		return
	}
	parent, _ := split(pointer)
	container := d.find(parent)
	children := childrenOf(container)
	i := slices.IndexFunc(children, func(c child) bool { return c.end == value.EndOffset })
	before, after := d.source[:children[i].start], d.source[children[i].end:]
	if comma := children[i].comma; comma >= 0 {
		after = d.source[children[i].end:comma] + d.source[comma+1:]
	} else if i > 0 {
		before = before[:children[i-1].comma] + before[children[i-1].comma+1:]
	}
	// The line break before it stays if it is all that ends a comment.
	if strings.HasPrefix(strings.TrimPrefix(after, "\r"), "\n") || !children[i].afterComment {
		before = strings.TrimRight(before, whiteSpace)
	}
	emptied := len(before) == container.StartOffset+1 && len(children) == 1 && strings.IndexAny(strings.TrimLeft(after, whiteSpace), "]}") == 0
	if emptied {
		after = strings.TrimLeft(after, whiteSpace)
	}
	d.source = before + after
	d.splice(0, 0, "")
	if emptied && parent != "" {
		d.drop(parent)
	}
}

// remains is the file after a removal: "" if no more than a husk is left.
func (d *jsonFile) remains(old string, husks ...string) (string, error) {
	switch {
	case strings.TrimSpace(old) == "":
		return old, nil
	case d.err == nil && d.source != old && slices.Contains(append(husks, "{}"), strings.Join(strings.Fields(d.source), "")):
		return "", nil
	}
	return d.source, d.err
}

// child is where a member or an element lies, and the comma after it or -1.
type child struct {
	start, end, comma int
	afterComment      bool
}

func childrenOf(container *hujson.Value) (children []child) {
	add := func(first, value hujson.Value, last bool) {
		c := child{first.StartOffset, value.EndOffset, value.EndOffset + len(value.AfterExtra), strings.Contains(string(first.BeforeExtra), "//")}
		if last && value.AfterExtra == nil {
			c.comma = -1
		}
		children = append(children, c)
	}
	switch v := container.Value.(type) {
	case *hujson.Object:
		for i, member := range v.Members {
			add(member.Name, member.Value, i == len(v.Members)-1)
		}
	case *hujson.Array:
		for i, element := range v.Elements {
			add(element, element, i == len(v.Elements)-1)
		}
	}
	return children
}

const whiteSpace = " \t\r\n"

// margin is the indentation of the line that holds an offset.
func (d *jsonFile) margin(offset int) string {
	line := d.source[strings.LastIndexByte(d.source[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// step is one level of the file's indentation.
func (d *jsonFile) step() string {
	if children := childrenOf(&d.root); len(children) > 0 {
		return cmp.Or(d.margin(children[0].start), "  ")
	}
	return "  "
}

func split(pointer string) (parent, name string) {
	parent, name = path.Split(pointer)
	return strings.TrimSuffix(parent, "/"), name
}

func minimal(source string) string {
	data, _ := hujson.Minimize([]byte(source))
	return string(data)
}
