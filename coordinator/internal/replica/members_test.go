package replica

import (
	"context"
	"fmt"
	"net"
	"sync"
	"testing"
	"time"

	"go.uber.org/zap"
)

func TestANewcomerCatchesUpFromASnapshotAndKeepsIt(t *testing.T) {
	open := func(name, dir string, others map[string]string) (*Replica, string) {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		check(t, err)
		others[name] = listener.Addr().String()
		r, err := Open(t.Context(), Config{
			Dir: dir, Logger: zap.NewNop(), Fail: func(err error) { t.Error(err) }, Listener: listener, Name: name,
			Peers: others,
		})
		check(t, err)
		return r, others[name]
	}
	a, address := open("a", t.TempDir(), map[string]string{})
	defer a.Close()
	<-a.Leadership()
	for i := range 3 {
		check(t, a.Commit(t.Context(), submit(fmt.Sprint(i))))
	}
	config := a.raft.ReloadableConfig()
	config.TrailingLogs = 0
	check(t, a.raft.ReloadConfig(config))
	check(t, a.raft.Snapshot().Error())

	dir := t.TempDir()
	b, newcomer := open("b", dir, map[string]string{"a": address})
	check(t, a.Change(t.Context(), "b", newcomer, ""))
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	var tending sync.WaitGroup
	tending.Go(func() { a.ReconcileMembers(ctx) })
	for b.Ready() != nil && ctx.Err() == nil {
		time.Sleep(10 * time.Millisecond)
	}
	check(t, ctx.Err())
	stop()
	tending.Wait()
	check(t, b.Close())

	b, _ = open("b", dir, map[string]string{"a": address})
	defer b.Close()
	if jobs := b.Jobs(); len(jobs) != 3 {
		t.Errorf("the snapshot has %d jobs", len(jobs))
	}
}
