package process

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"
)

// outputTimeout is how long the output of a dead plugin may stay open, held by a child that left its group.
const outputTimeout = time.Second

// A group is a program and all that it starts. It is go-plugin's runner.Runner.
//
// Its standard input is a pipe that nothing is written to. The system closes that however the host
// ends, which tells the group to end too.
type group struct {
	cmd  *exec.Cmd
	kill context.CancelFunc

	stdinWriter    *os.File
	stdout, stderr *io.PipeReader
	socket         string
	exited         chan struct{}
}

func newGroup(ctx context.Context, path, scratch string) *group {
	ctx, kill := context.WithCancel(ctx)
	cmd := exec.CommandContext(ctx, path)
	cmd.Dir = scratch
	cmd.WaitDelay = outputTimeout
	cmd.Cancel = func() error { return killGroup(cmd.Process) }
	isolate(cmd)
	return &group{cmd: cmd, kill: kill, exited: make(chan struct{})}
}

func (g *group) Start(context.Context) error {
	stdin, stdinWriter, err := os.Pipe()
	if err != nil {
		return err
	}
	defer stdin.Close()
	var stdout, stderr *io.PipeWriter
	g.stdout, stdout = io.Pipe()
	g.stderr, stderr = io.Pipe()
	g.stdinWriter = stdinWriter
	g.cmd.Stdin = stdin
	g.cmd.Stdout = stdout
	g.cmd.Stderr = stderr
	if err := g.cmd.Start(); err != nil {
		return err
	}
	go func() {
		_ = g.cmd.Wait() // exitStatus reports the status
		_ = killGroup(g.cmd.Process)
		close(g.exited)
		_ = errors.Join(stdout.Close(), stderr.Close())
	}()
	return killOnStdinClose(stdin, g.cmd.Process)
}

func (g *group) Wait(context.Context) error {
	<-g.exited
	return nil
}

func (g *group) Kill(context.Context) error {
	g.kill()
	_ = g.stdout.Close() // go-plugin stops reading at a very long line, and the copying must not wait for it
	return nil
}

// exitStatus says how the program ended, if it does so within the given time.
func (g *group) exitStatus(within time.Duration) (string, bool) {
	select {
	case <-g.exited:
		return g.cmd.ProcessState.String(), true
	case <-time.After(within):
		return "", false
	}
}

func (g *group) release() {
	_ = g.stdinWriter.Close()
	if filepath.Dir(g.socket) == g.cmd.Dir {
		_ = os.Remove(g.socket)
	}
}

func (g *group) ID() string {
	if g.cmd.Process == nil {
		return ""
	}
	return strconv.Itoa(g.cmd.Process.Pid)
}

func (g *group) Diagnose(context.Context) string {
	return "Its first line of output must be the handshake: print anything else to standard error."
}

func (g *group) PluginToHost(network, address string) (string, string, error) {
	g.socket = address
	return network, address, nil
}

func (g *group) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}

func (g *group) Name() string          { return g.cmd.Path }
func (g *group) Stdout() io.ReadCloser { return g.stdout }
func (g *group) Stderr() io.ReadCloser { return g.stderr }
