package main

import (
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/tandem-fs/tandem/storage"
)

// stopsItself marks a command that takes its time after a signal, and then exits 0.
const stopsItself = "stops itself"

// serverFlags are what coordinators and workers have in common.
type serverFlags struct {
	store            string
	cloudCredentials bool
	certs            string
	insecure         bool
	metrics          string
	level            logLevel
}

func (f *serverFlags) addTo(cmd *cobra.Command) {
	cmd.Args = cobra.NoArgs
	cmd.Annotations = map[string]string{stopsItself: "yes"}
	flags := cmd.Flags()
	flags.StringVar(&f.store, "store", "", "keep jobs at `URL`: s3://bucket/prefix, or a folder that all nodes share")
	flags.BoolVar(&f.cloudCredentials, "cloud-credentials", false,
		"without AWS keys, use the role of this cloud machine or pod")
	flags.StringVar(&f.certs, "certs", "", "turn on TLS, with the "+cmd.Name()+" `DIR` of tandem certs")
	flags.BoolVar(&f.insecure, "insecure", false, "allow other users, and addresses other than loopback, without --certs")
	flags.StringVar(&f.metrics, "metrics", "", "serve /metrics, /healthz and /readyz in plain HTTP at `ADDR`")
	flags.Var(&f.level, "log-level", "log at this level and above: debug, info, warn or error")
	require(cmd, "store")
}

func (f *serverFlags) openStore() (storage.Store, error) {
	var options []storage.Option
	if f.cloudCredentials {
		options = append(options, storage.WithInstanceCredentials())
	}
	store, err := storage.Open(f.store, options...)
	return store, usageError(err)
}

// logger writes JSON lines to standard error, and thins out a message that floods it.
func (f *serverFlags) logger() *zap.Logger {
	const first, thereafter = 1000, 100
	encoding := zap.NewProductionEncoderConfig()
	encoding.EncodeTime = zapcore.ISO8601TimeEncoder
	core := zapcore.NewCore(zapcore.NewJSONEncoder(encoding), zapcore.Lock(os.Stderr), f.level.Level)
	return zap.New(zapcore.NewSamplerWithOptions(core, time.Second, first, thereafter))
}

type logLevel struct{ zapcore.Level }

func (*logLevel) Type() string { return "LEVEL" }

// usageErrorIf is usageError for the errors that wrap kind.
func usageErrorIf(kind, err error) error {
	if errors.Is(err, kind) {
		return usageError(err)
	}
	return err
}
