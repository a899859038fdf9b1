// Package plugin turns a learner into a program that Tandem can run. Name the program
// tandem-plugin-NAME, and plans can ask for {plugin: NAME}. examples/plugin is a whole one.
package plugin

import (
	"context"
	"io"
	"math"
	"os"
	"sync"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/tandem-fs/tandem/internal/learn/plugins/protocol"
	"github.com/tandem-fs/tandem/learner"
)

// Config describes a plugin.
type Config struct {
	// Regression says that the learners heed Problem.Targets. Without it they are given no such problem.
	Regression bool
	// Version must change whenever a result might. A job runs only on workers with the same version.
	Version string
	// New returns the learner that a plan asks for, or says what is wrong with its parameters.
	// decode reads them into a struct as encoding/json does, and refuses those that it has no field for.
	New func(decode func(into any) error) (learner.Learner, error)
}

// Serve answers Tandem until Tandem ends. Call it from main, and print nothing to standard output before.
func Serve(config Config) {
	stderr := os.Stderr
	// go-plugin sends output through gRPC, which would lose what a crashing program prints last.
	restoreOutput := sync.OnceFunc(func() { os.Stdout, os.Stderr = stderr, stderr })
	intercept := func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
		restoreOutput()
		return handle(ctx, request)
	}
	goplugin.Serve(&goplugin.ServeConfig{
		HandshakeConfig: protocol.Handshake,
		Logger:          hclog.NewNullLogger(),
		VersionedPlugins: protocol.Versions(func(s *grpc.Server) {
			go exitWithHost()
			protocol.RegisterPluginServer(s, describer{version: config.Version})
			protocol.RegisterLearnerServer(s, &server{config: config})
		}),
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			options = append(options, grpc.MaxRecvMsgSize(math.MaxInt32), grpc.UnaryInterceptor(intercept))
			return grpc.NewServer(options...)
		},
	})
}

func exitWithHost() {
	_, _ = io.Copy(io.Discard, os.Stdin)
	os.Exit(0)
}

type describer struct {
	protocol.UnimplementedPluginServer
	version string
}

func (d describer) Describe(context.Context, *protocol.Empty) (*protocol.Description, error) {
	if d.version == "" {
		return &protocol.Description{}, nil // which the host refuses
	}
	return &protocol.Description{Versions: map[string]string{"plugin": d.version}}, nil
}
