package check_test

import (
	"fmt"
	"strings"
	"testing"
)

// These plans label every part of a task, and are about failure from the title on.
var labelledPlans = map[string]struct{ head, task, onError, tail string }{
	"en": {"# Retry failed payments\n", "## Task %d: Retry a failed charge\n- Files: `pay/charge.go` (modify)\n- Dependencies: %s\n- Done when: 2 attempts are made\n",
		"- Error handling: the last error\n", "## Test plan\n- `go test ./...`\n"},
	"ko": {"# 실패한 결제 재시도\n", "## 작업 %d: 실패한 결제 재시도\n- **파일:** `pay/charge.go` 수정\n- **의존성:** %s\n- **완료 조건:** 2번 보낸다\n",
		"- **오류 처리:** 마지막 오류\n", "## 테스트 계획\n- `go test ./...`\n"},
	"ja": {"# 失敗した決済の再試行\n", "## タスク%d：失敗した決済の再試行\n- **対象ファイル：** `pay/charge.go`（変更）\n- **依存関係：** %s\n- **完了条件：** 2回試す\n",
		"- **エラー処理：** 最後のエラー\n", "## テスト計画\n- `go test ./...`\n"},
	"zh": {"# 重试失败的支付\n", "## 任务 %d：重试失败的支付\n- **文件：** 修改 `pay/charge.go`\n- **前置任务：** %s\n- **完成标准：** 尝试 2 次\n",
		"- **错误处理：** 最后的错误\n", "## 测试计划\n- `go test ./...`\n"},
}

func TestLabelledPlans(t *testing.T) {
	r := open(t, shop())
	for language, p := range labelledPlans {
		t.Run(language, func(t *testing.T) {
			sound := p.head + fmt.Sprintf(p.task, 1, "N/A") + p.onError + fmt.Sprintf(p.task, 2, "1") + p.onError + fmt.Sprintf(p.task, 3, "1, 2") + p.onError + p.tail
			for want, text := range map[string]string{
				"":                                sound,
				"error dependency-cycle":          replace(t, sound, "N/A", "2"),
				"error missing-file":              replace(t, sound, "charge.go", "refund.go"),
				"warning no-error-handling … 1":   replace(t, sound, p.onError, ""),
				"warning no-error-handling: the ": strings.ReplaceAll(sound, p.onError, ""),
				"error no-verification":           replace(t, sound, p.tail, ""),
				"warning no-file-reference: the ": strings.ReplaceAll(sound, "pay/charge.go", "client.retries"),
			} {
				wantOne(t, run(t, r, text), want)
			}
		})
	}
}
