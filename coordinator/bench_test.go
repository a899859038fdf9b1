package coordinator

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/rpc/api"
	"github.com/tandem-fs/tandem/internal/rpc/client"
	"github.com/tandem-fs/tandem/internal/rpc/trust"
	"github.com/tandem-fs/tandem/internal/testkit/jobtest"
	"github.com/tandem-fs/tandem/storage"
)

const (
	warmUp = 5 * time.Second
	window = 15 * time.Second
	// replicaVariable makes the test binary a replica, so that its memory and CPU time are its own.
	replicaVariable = "TANDEM_BENCH_REPLICA"
)

var simulatedWorkers = flag.Int("workers", 1000, "how many workers the benchmark simulates")

type replicaSettings struct {
	ID, Dir, Store, Listen, Metrics, Certs string
	Peers                                  map[string]string
}

func TestMain(m *testing.M) {
	var s replicaSettings
	if json.Unmarshal([]byte(os.Getenv(replicaVariable)), &s) != nil {
		os.Exit(m.Run())
	}
	ctx, stop := context.WithCancel(context.Background())
	go func() { _, _ = io.ReadAll(os.Stdin); stop() }() // it closes when the benchmark ends, or dies
	if err := Run(ctx, Config{
		ID: s.ID, Dir: s.Dir, Store: must(storage.Open(s.Store)), Listen: s.Listen, Metrics: s.Metrics,
		Raft: s.Peers[s.ID], Peers: s.Peers, Certs: s.Certs,
	}); err != nil {
		panic(err)
	}
}

func spawnReplicas(b *testing.B, authority string) (addresses, monitors []string) {
	store, peers := b.TempDir(), map[string]string{"a": freeAddress(), "b": freeAddress(), "c": freeAddress()}
	for id := range peers {
		s := replicaSettings{
			id, b.TempDir(), store, freeAddress(), freeAddress(), filepath.Join(authority, "coordinator"), peers,
		}
		process := exec.Command(must(os.Executable()))
		process.Env = append(os.Environ(), replicaVariable+"="+string(must(json.Marshal(s))))
		process.Stderr = os.Stderr
		lifeline := must(process.StdinPipe())
		check(b, process.Start())
		b.Cleanup(func() { lifeline.Close(); check(b, process.Wait()) })
		addresses = append(addresses, s.Listen)
		monitors = append(monitors, s.Metrics)
	}
	return addresses, monitors
}

func metric(monitor, name string) float64 {
	_, text := get(http.DefaultClient, "http://"+monitor+"/metrics")
	return must(strconv.ParseFloat(regexp.MustCompile(`\n` + name + ` (\S+)`).FindStringSubmatch(text)[1], 64))
}

// wideSpec has 200 runs over 200 groups. Each has its own learner, so no two ask the same.
func wideSpec() *job.Spec {
	spec := jobtest.Spec(100, slices.Repeat([]string{search.SFFS}, 200)...)
	spec.Learners = slices.Repeat(spec.Learners, len(spec.Runs))
	spec.MaxSteps = 0
	for i := range spec.Runs {
		spec.Runs[i].Learner = i
		spec.Runs[i].Views[0].Learner = i
	}
	return spec
}

// A fleet is workers of one thread that speak the protocol and sleep instead of fitting.
type fleet struct {
	fit      time.Duration
	from, to time.Time
	// busy adds up the sleep that was asked for within the window. Oversleeping counts as idle.
	busy, tasks atomic.Int64
}

func (f *fleet) work(ctx context.Context, c *client.Client, self *api.Worker) {
	var held atomic.Pointer[[]task.Ticket]
	held.Store(new([]task.Ticket))
	go func() {
		for ; ctx.Err() == nil; time.Sleep(task.RenewEvery) {
			_, _ = c.Renew(ctx, self, *held.Load()) // the next renewal is the retry
		}
	}()
	for ctx.Err() == nil {
		lease, err := c.Lease(ctx, self)
		if err != nil || lease == nil {
			time.Sleep(200 * time.Millisecond)
			continue
		}
		held.Store(&[]task.Ticket{lease.Ticket})
		began, took := time.Now(), f.fit*time.Duration(lease.Task.Range.Len())
		f.busy.Add(int64(max(0, min(began.Add(took).Sub(f.from), f.to.Sub(f.from))-max(began.Sub(f.from), 0))))
		result := jobtest.Evaluate(lease.Task)
		time.Sleep(time.Until(began.Add(took)))
		err = c.Report(ctx, self, task.Report{Ticket: lease.Ticket, Result: &result, Took: took})
		if now := time.Now(); err == nil && now.After(f.from) && now.Before(f.to) {
			f.tasks.Add(1)
		}
	}
}

// connectWorkers returns clients that have found the leader.
func connectWorkers(b *testing.B, options client.Options) (clients []*client.Client) {
	for range *simulatedWorkers {
		clients = append(clients, dial(b, options))
	}
	check(b, inParallel(b.Context(), clients, func(ctx context.Context, c *client.Client) error {
		for answers := 0; answers < len(options.Addresses) && ctx.Err() == nil; {
			if _, err := c.Spec(ctx, "none"); !client.Transient(err) {
				answers++
			}
		}
		return ctx.Err()
	}))
	return clients
}

// BenchmarkSimulatedWorkers runs three replicas as processes, and gives each worker its own connection with mutual TLS.
func BenchmarkSimulatedWorkers(b *testing.B) {
	for _, fit := range []time.Duration{2 * time.Second, 10 * time.Millisecond} {
		b.Run(fmt.Sprint("fit-", fit), func(b *testing.B) {
			authority := newAuthority(b)
			addresses, monitors := spawnReplicas(b, authority)
			operator := dial(b, client.Options{
				Addresses: addresses, TLS: certificate(authority, trust.Coordinator), Patience: patience,
			})
			check(b, operator.Submit(b.Context(), "wide", wideSpec()))
			leader := monitors[slices.IndexFunc(monitors, func(m string) bool { return metric(m, "tandem_leader") == 1 })]

			clients := connectWorkers(b, client.Options{Addresses: addresses, TLS: certificate(authority, trust.Worker)})
			f := &fleet{fit: fit, from: time.Now().Add(warmUp), to: time.Now().Add(warmUp + window)}
			ctx, stop := context.WithDeadline(b.Context(), f.to)
			defer stop()
			var workers sync.WaitGroup
			for i, c := range clients {
				workers.Go(func() {
					time.Sleep(task.RenewEvery * time.Duration(i) / time.Duration(len(clients)))
					f.work(ctx, c, &api.Worker{Id: fmt.Sprint(i), Threads: 1, Numerics: api.WorkerVersion})
				})
			}
			time.Sleep(time.Until(f.from))
			cpu := -metric(leader, "process_cpu_seconds_total")
			<-ctx.Done()
			cpu += metric(leader, "process_cpu_seconds_total")
			b.ReportMetric(metric(leader, "process_resident_memory_bytes")/(1<<20), "leader-MiB")
			workers.Wait()
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(100*float64(f.busy.Load())/float64(window)/float64(len(clients)), "%busy")
			b.ReportMetric(float64(f.tasks.Load())/window.Seconds(), "tasks/s")
			b.ReportMetric(cpu/window.Seconds(), "leader-cores")
		})
	}
}
