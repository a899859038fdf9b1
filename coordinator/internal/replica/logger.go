package replica

import (
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

// raftLogger passes on Raft's complaints. It repeats them several times a second for as long as a peer is down.
func raftLogger(logger *zap.Logger) hclog.Logger {
	logger = logger.Named("raft").WithOptions(zap.WrapCore(func(core zapcore.Core) zapcore.Core {
		return zapcore.NewSamplerWithOptions(core, 30*time.Second, 1, 0)
	}))
	return hclog.New(&hclog.LoggerOptions{Level: hclog.Warn, DisableTime: true, Output: raftLines{logger}})
}

// raftLines lowers each line by one level: Raft warns of every election, and gets over its errors.
type raftLines struct{ logger *zap.Logger }

func (r raftLines) Write(line []byte) (int, error) {
	level := zap.InfoLevel
	tag, message, _ := strings.Cut(string(line), " ")
	if tag == "[ERROR]" {
		level = zap.WarnLevel
	}
	r.logger.Log(level, strings.TrimSpace(message))
	return len(line), nil
}
