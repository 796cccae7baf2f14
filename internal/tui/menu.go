package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"ralplan/internal/prose"
)

// menu is a question's options, with a last row for the person's own words.
// Typing goes to that row from anywhere.
type menu struct {
	Question
	screen screen

	at       int // the row that Enter takes
	typed    []rune
	caret    int
	answered bool
	closed   bool
}

func (m *menu) Init() tea.Cmd { return nil }

func (m *menu) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if m.closed {
		return m, nil
	}
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		if msg.Width >= minWidth {
			m.screen.width = min(msg.Width, maxWidth)
		}
	case tea.PasteMsg:
		m.insert(strings.NewReplacer("\r\n", " ", "\r", " ").Replace(msg.Content))
	case tea.KeyPressMsg:
		if m.press(msg); m.closed {
			return m, tea.Quit
		}
	}
	return m, nil
}

func (m *menu) press(key tea.KeyPressMsg) {
	rows := len(m.Options)
	if m.Own != "" {
		rows++
	}
	switch key.String() {
	case "ctrl+c":
		m.closed = true
	case "ctrl+d":
		m.closed = len(m.typed) == 0
	case "enter", "ctrl+j":
		m.answered = m.at < len(m.Options) || strings.TrimSpace(string(m.typed)) != ""
		m.closed = m.answered
	case "up", "ctrl+p", "shift+tab":
		m.at = (m.at + rows - 1) % rows
	case "down", "ctrl+n", "tab":
		m.at = (m.at + 1) % rows
	case "left":
		m.caret = max(m.caret-1, 0)
	case "right":
		m.caret = min(m.caret+1, len(m.typed))
	case "home", "ctrl+a":
		m.caret = 0
	case "end", "ctrl+e":
		m.caret = len(m.typed)
	case "backspace", "ctrl+h":
		m.erase(max(m.caret-1, 0), m.caret)
	case "delete":
		m.erase(m.caret, min(m.caret+1, len(m.typed)))
	case "ctrl+w":
		before := strings.TrimRight(string(m.typed[:m.caret]), " ")
		m.erase(len([]rune(before[:strings.LastIndex(before, " ")+1])), m.caret)
	case "ctrl+u":
		m.erase(0, m.caret)
	default:
		m.insert(key.Text)
	}
}

func (m *menu) insert(words string) {
	if m.Own == "" || words == "" {
		return
	}
	added := []rune(prose.OneLine(words))
	m.typed = slices.Insert(m.typed, m.caret, added...)
	m.at, m.caret = len(m.Options), m.caret+len(added)
}

func (m *menu) erase(from, to int) { m.typed, m.caret = slices.Delete(m.typed, from, to), from }

func (m *menu) View() tea.View {
	if m.closed {
		return tea.NewView("")
	}
	s := &sheet{screen: m.screen}
	pointer := func(row int) words {
		if row == m.at {
			return in(cyan.bold(), "› ")
		}
		return indent(2)
	}
	for i, o := range m.Options {
		st := plain
		if i == m.at {
			st = cyan
		}
		s.hang(pointer(i), s.option(o, st))
	}
	var cursor *tea.Cursor
	if m.Own != "" {
		// The real cursor is placed, because an input method composes at it.
		shown, x := m.ownWords()
		if m.at == len(m.Options) {
			cursor = tea.NewCursor(2+x, strings.Count(s.text.String(), "\n"))
		}
		s.unwrapped(append(pointer(len(m.Options)), shown...))
	}
	keys := "enter to answer · ctrl-c to stop"
	if len(m.Options) > 0 {
		keys = "↑↓ to choose · " + keys
	}
	s.gap()
	s.line(2, in(faint, keys))
	view := tea.NewView(strings.TrimSuffix(s.text.String(), "\n"))
	view.Cursor = cursor
	return view
}

// ownWords returns the part of the typed line that holds the caret, and the caret's column.
func (m *menu) ownWords() (words, int) {
	room := m.screen.width - 4
	if len(m.typed) == 0 {
		return in(faint, clipped(m.Own, room)), 0
	}
	before := string(m.typed[:m.caret])
	if over := ansi.StringWidth(before) - room; over > 0 {
		before = ansi.TruncateLeft(before, over+1, "…")
	}
	return in(plain, clipped(before+string(m.typed[m.caret:]), room+1)), ansi.StringWidth(before)
}
