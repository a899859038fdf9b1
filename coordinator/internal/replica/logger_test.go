package replica

import (
	"testing"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"
)

func TestRaftsErrorsAreWarningsAndSaidOnce(t *testing.T) {
	core, logs := observer.New(zap.WarnLevel)
	logger := raftLogger(zap.New(core))
	logger.Warn("starting election")
	logger.Error("failed to heartbeat", "peer", "b")
	logger.Error("failed to heartbeat", "peer", "b")
	if lines := logs.All(); len(lines) != 1 || lines[0].Message != "failed to heartbeat: peer=b" {
		t.Errorf("logged %v", lines)
	}
}
