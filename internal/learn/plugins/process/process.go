// Package process starts, watches and restarts a plugin's processes. It knows nothing of what they serve.
package process

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"google.golang.org/grpc"

	"github.com/tandem-fs/tandem/internal/learn/plugins/protocol"
)

const startTimeout = 2 * time.Minute

// A Process is one running copy of a plugin. It serves one caller at a time.
type Process struct {
	Conn *grpc.ClientConn
	// State identifies what the latest caller left in the process, or is 0.
	State uint64
	// Reserved says that a caller is about to come back for that state.
	Reserved bool

	client *plugin.Client
	group  *group
	stderr tail
}

// newProcess returns a process that has yet to start. Ending ctx kills it.
func newProcess(ctx context.Context, path, scratch string) *Process {
	p := &Process{group: newGroup(ctx, path, scratch)}
	p.client = plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig:  protocol.Handshake,
		VersionedPlugins: protocol.Versions(nil),
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		StartTimeout:     startTimeout,
		SkipHostEnv:      true,
		UnixSocketConfig: &plugin.UnixSocketConfig{TempDir: scratch},
		Logger:           hclog.NewNullLogger(),
		Stderr:           &p.stderr,
		RunnerFunc: func(_ hclog.Logger, handshake *exec.Cmd, _ string) (runner.Runner, error) {
			p.group.cmd.Env = slices.Concat(handshake.Env, environment(scratch))
			return p.group, nil
		},
	})
	return p
}

// start runs the program and returns its fingerprint.
func (p *Process) start(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, p.group.kill)() // go-plugin connects without a deadline
	client, err := p.client.Client()
	if err != nil {
		return "", fmt.Errorf("it did not start: %w", err)
	}
	p.Conn = client.(*plugin.GRPCClient).Conn
	description, err := protocol.NewPluginClient(p.Conn).Describe(ctx, &protocol.Empty{})
	if err != nil {
		return "", fmt.Errorf("it did not describe itself: %w", err)
	}
	return fingerprint(description.GetVersions())
}

func fingerprint(versions map[string]string) (string, error) {
	if len(versions) == 0 {
		return "", errors.New("it names no version")
	}
	digest := sha256.New()
	fmt.Fprintln(digest, protocol.Version)
	for _, name := range slices.Sorted(maps.Keys(versions)) {
		fmt.Fprintf(digest, "%q %q\n", name, versions[name])
	}
	return hex.EncodeToString(digest.Sum(nil)[:8]), nil
}

// stop kills the process and its children, and waits for the end of their output.
func (p *Process) stop() {
	p.group.kill() // first, since go-plugin would wait for ever for a graceful exit
	p.client.Kill()
	p.group.release()
}
