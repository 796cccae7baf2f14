package gate

import (
	"strings"
	"testing"
)

func TestCommands(t *testing.T) {
	for prompt, want := range map[string]Call{
		"ralph improve the app":                   {"ralph", "improve the app", false},
		"Ralph fix everything":                    {"ralph", "fix everything", false},
		"ralph: make it faster":                   {"ralph", "make it faster", false},
		`ralph "tidy up"`:                         {"ralph", "tidy up", false},
		"ralph":                                   {"ralph", "", false},
		"\ufeff ralph fix it\r\nand test it":      {"ralph", "fix it\nand test it", false},
		"ralph\nimprove the app":                  {"ralph", "improve the app", false},
		"/ralph the app is slow":                  {"ralph", "the app is slow", false},
		"/oh-my-claudecode:ralph improve it":      {"ralph", "improve it", false},
		"/team 3:executor fix the bugs":           {"team", "fix the bugs", false},
		"/ralph --no-prd polish it":               {"ralph", "polish it", false},
		"$autopilot a todo app":                   {"autopilot", "a todo app", false},
		"$oh-my-codex:team clean up":              {"team", "clean up", false},
		"please $ralph clean up":                  {"ralph", "clean up", false},
		"team improve performance":                {"team", "improve performance", false},
		"use team mode to add search":             {"team", "add search", false},
		"autopilot build me an app":               {"autopilot", "build me an app", false},
		"ULW refactor everything":                 {"ultrawork", "refactor everything", false},
		"speed up the build ulw":                  {"ultrawork", "speed up the build", false},
		"ok, now use ralph to clean this up":      {"ralph", "clean this up", false},
		"can you run ultrawork on the dashboard?": {"ultrawork", "the dashboard?", false},
		"improve the app with ralph":              {"ralph", "improve the app", false},
		"ralph find out why it is slow":           {"ralph", "find out why it is slow", false},
		"ralph .omc/plans/retry.md":               {"ralph", ".omc/plans/retry.md", false},
		"force: ralph improve it":                 {"ralph", "improve it", true},
		"! /team improve it":                      {"team", "improve it", true},
		"/ralph force: improve it":                {"ralph", "improve it", true},
		"ralph ! improve it":                      {"ralph", "improve it", true},
		"ＦＯＲＣＥ：ｒａｌｐｈ　ｆｉｘ　ｉｔ":                      {"ralph", "fix it", true},
		"랄프로 앱 좀 개선해줘":                            {"ralph", "앱 좀 개선해줘", false},
		"앱 좀 랄프로 개선해줘":                            {"ralph", "앱 좀 개선해줘", false},
		"랄프 성능 개선해줘":                              {"ralph", "성능 개선해줘", false},
		"ralph로 어떻게 좀 해봐":                         {"ralph", "어떻게 좀 해봐", false},
		"팀 모드로 정리해줘":                              {"team", "정리해줘", false},
		"ラルフでアプリを改善して":                            {"ralph", "アプリを改善して", false},
		"ﾗﾙﾌを使って速くして":                             {"ralph", "速くして", false},
		"ラルフ、いい感じにして":                             {"ralph", "いい感じにして", false},
		"请用ralph优化一下项目":                           {"ralph", "优化一下项目", false},
		"team으로 앱 좀 개선해줘":                         {"team", "앱 좀 개선해줘", false},
		"오토파일럿으로 투두 앱 만들어줘":                       {"autopilot", "투두 앱 만들어줘", false},
		"オートパイロットでアプリを作って":                        {"autopilot", "アプリを作って", false},
		"用team优化一下项目":                             {"team", "优化一下项目", false},
		"improve the app with autopilot":          {"autopilot", "improve the app", false},
		"autopilot: 로그인 고쳐줘":                      {"autopilot", "로그인 고쳐줘", false},
		"autopilot 帮我做个网站":                        {"autopilot", "做个网站", false},
	} {
		if got, ok := Invocation(prompt); !ok || got != want {
			t.Errorf("Invocation(%q) = %+v, %t; want %+v", prompt, got, ok, want)
		}
	}
}

func TestWhatIsNoCommand(t *testing.T) {
	for _, prompt := range []string{
		"", "!", "/", "$", "force:", "!ls", "fix the login page",
		// Questions.
		"what does ralph do?", "how do I use ralph to fix things", "ralph vs autopilot?", "is ultrawork faster",
		"should I use ralph for this?", "explain autopilot mode", "랄프가 뭐야?", "랄프로 뭘 할 수 있나요",
		"ralph 사용법 알려줘", "ラルフって何？", "ラルフの使い方を教えて", "ralph是什么", "怎么用ralph优化项目",
		// Refusals and reports.
		"don't use ralph, just fix it", "stop ralph", "ralph keeps failing", "ralph fixed it yesterday",
		"I ran ralph and it crashed", "autopilot mode is broken", "랄프 말고 직접 고쳐줘", "랄프로 돌렸는데 실패했어 고쳐줘",
		"ラルフを使わずに直して", "不要用ralph，直接改",
		// Quotations, logs and code.
		`"ralph improve the app"`, `the docs say "ralph improve the app"`, "`ralph fix it`", "> ralph fix it",
		"[ralph] fix attempt 3", "ralph test output:\nFAIL", "12:01:07 ralph fix failed", "see this log:\nralph fix the app", "```\nralph fix it\n```",
		"ralph.go needs a test", "/team/settings returns 404", "/teams", "$team = Team::find(1);", "$team is null here",
		"rename ralph_loop to loop", "add an autopilot toggle",
		// Names and ordinary words.
		"Ralph said to fix the header", "Ralph, please review my change", "set up a call with Ralph", "let Ralph know",
		"ralph's branch needs a rebase", "Ralph Lauren store locator", "랄프 로렌 상품 추가해줘", "ラルフローレンの商品を追加して",
		"ラルフさんのPRを直して", "the team wants dark mode", "team", "team members need avatars", "team build is failing",
		"Team, fix your tests", "team update: we shipped", "share it with the team", "add a team page", "fix it with team",
		"우리 팀으로 초대하는 기능 추가해줘", "チームで使う画面を作って", "给team页面加个按钮", "team 페이지 고쳐줘", "team页面加个按钮",
		"team list should show avatars", "team review notes from Monday", "autopilot mode should stop on braking", "오토파일럿 기능 추가해줘",
		"create a GKE cluster with autopilot", "팀 모드 게임 매칭 로직 고쳐줘", "team으로 필터링되게 해줘", "오토파일럿 모듈 테스트 작성해줘",
		"오토파일럿으로 전환하는 버튼 만들어줘", "teamで絞り込めるようにして", "オートパイロットで走行中のログを調べて", "用team表关联用户", "autopilot模块加个单元测试",
		"让拉尔夫看一下这个PR", "让Ralph优化一下",
		// Our own message, pasted back.
		"ralplan: this goal is too vague for ralph. Plan it first, or write force: ralph improve the app",
		"Use /ralplan first, or run ralph with a force: prefix",
	} {
		if call, ok := Invocation(prompt); ok {
			t.Errorf("Invocation(%q) = %+v, want none", prompt, call)
		}
	}
}

func TestLongGoalIsKeptWhole(t *testing.T) {
	for _, piece := range []string{"고쳐줘 ", "fix it ", "直して"} {
		for padding := range 8 {
			goal := strings.Repeat("x", padding) + strings.TrimSpace(strings.Repeat(piece, 500))
			if call, _ := Invocation("/ralph " + goal); call.Goal != goal {
				t.Errorf("%q after %d bytes: the goal has %d bytes, want %d", piece, padding, len(call.Goal), len(goal))
			}
		}
	}
}
