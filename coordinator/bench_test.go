package coordinator

import (
	"context"
	"crypto/tls"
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

	"golang.org/x/net/http2"
	"golang.org/x/sync/errgroup"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/rpc/api"
	"github.com/tandem-fs/tandem/internal/rpc/client"
	"github.com/tandem-fs/tandem/internal/rpc/trust"
	"github.com/tandem-fs/tandem/internal/sys/processor"
	"github.com/tandem-fs/tandem/internal/testkit/jobtest"
	"github.com/tandem-fs/tandem/storage"
)

const (
	// warmUp covers the slow start of a job.
	warmUp = 8 * time.Second
	window = 15 * time.Second
	// replicaVariable makes the test binary a replica, so that its memory and CPU time are its own.
	replicaVariable = "TANDEM_BENCH_REPLICA"
)

var (
	connectedWorkers = flag.Int("connections", 1000, "how many workers call the real leader")
	givenCallCost    = flag.Duration("call-cost", 0, "what the simulation charges for a call, in place of measuring it")
	givenPingCost    = flag.Duration("ping-cost", 0, "what it then charges for a ping")
)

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

func spawnReplicas(b *testing.B, authority string, ids ...string) (addresses, monitors []string) {
	store, peers := b.TempDir(), map[string]string{}
	for _, id := range ids {
		peers[id] = freeAddress()
	}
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

// wideSpec has some runs over 200 groups. Each has its own learner, so no two ask the same.
func wideSpec(runs int) *job.Spec {
	spec := jobtest.Spec(100, slices.Repeat([]string{search.SFFS}, runs)...)
	spec.Learners = slices.Repeat(spec.Learners, len(spec.Runs))
	spec.MaxSteps = 0
	for i := range spec.Runs {
		spec.Runs[i].Learner = i
		spec.Runs[i].Views[0].Learner = i
	}
	return spec
}

// A period is the time in which a benchmark counts.
type period struct{ from, to time.Time }

// overlap returns how much of the time from began on lies in the period.
func (p period) overlap(began time.Time, length time.Duration) time.Duration {
	return max(0, min(began.Add(length).Sub(p.from), p.to.Sub(p.from))-max(began.Sub(p.from), 0))
}

func (p period) holds(t time.Time) bool { return t.After(p.from) && t.Before(p.to) }

// A holding is the lease of a made-up worker, if it has one.
type holding struct {
	tickets []task.Ticket
	granted time.Time
}

// needsRenewal is the rule of package worker, which is asked every task.RenewEvery.
func (h holding) needsRenewal(now time.Time) bool {
	return h.tickets == nil || now.Sub(h.granted) >= task.RenewEvery
}

// A fleet is workers of one thread that speak the protocol and sleep instead of fitting.
type fleet struct {
	period
	fit time.Duration
	// busy adds up the sleep that was asked for within the period. Oversleeping counts as idle.
	busy, calls atomic.Int64
}

func (f *fleet) countCall(err error) {
	if err == nil && f.holds(time.Now()) {
		f.calls.Add(1)
	}
}

func (f *fleet) work(ctx context.Context, c *client.Client, self *api.Worker) {
	var held atomic.Pointer[holding]
	held.Store(new(holding))
	go func() {
		for ; ctx.Err() == nil; time.Sleep(task.RenewEvery) {
			if h := held.Load(); h.needsRenewal(time.Now()) {
				_, err := c.Renew(ctx, self, h.tickets) // the next renewal is the retry
				f.countCall(err)
			}
		}
	}()
	var last *task.Report
	for ctx.Err() == nil {
		lease, err := c.Lease(ctx, self, last)
		f.countCall(err)
		if err != nil {
			time.Sleep(200 * time.Millisecond)
			continue
		}
		last = nil
		if lease == nil {
			continue
		}
		began := time.Now()
		held.Store(&holding{[]task.Ticket{lease.Ticket}, began})
		last = madeUpReport(*lease, f.fit)
		f.busy.Add(int64(f.overlap(began, last.Took)))
		time.Sleep(time.Until(began.Add(last.Took)))
		held.Store(new(holding))
	}
}

func madeUpReport(lease task.Lease, fit time.Duration) *task.Report {
	took := fit * time.Duration(lease.Task.Range.Len())
	return &task.Report{Ticket: lease.Ticket, Result: new(jobtest.Evaluate(lease.Task)), Took: took}
}

// connectWorkers returns clients that have found the leader.
func connectWorkers(b *testing.B, options client.Options) (clients []*client.Client) {
	for range *connectedWorkers {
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

// measureFleet runs three replicas as processes, and gives each worker its own connection with mutual TLS.
// It needs an idle machine.
func measureFleet(b *testing.B, fit time.Duration) {
	authority := newAuthority(b)
	addresses, monitors := spawnReplicas(b, authority, "a", "b", "c")
	clients := connectWorkers(b, client.Options{Addresses: addresses, TLS: certificate(authority, trust.Worker)})
	operator := dial(b, client.Options{
		Addresses: addresses, TLS: certificate(authority, trust.Coordinator), Patience: patience,
	})
	check(b, operator.Submit(b.Context(), "wide", wideSpec(200)))
	leader := monitors[slices.IndexFunc(monitors, func(m string) bool { return metric(m, "tandem_leader") == 1 })]

	f := &fleet{fit: fit, period: period{time.Now().Add(warmUp), time.Now().Add(warmUp + window)}}
	ctx, stop := context.WithDeadline(b.Context(), f.to)
	defer stop()
	var workers sync.WaitGroup
	defer workers.Wait()
	for i, c := range clients {
		workers.Go(func() {
			time.Sleep(task.RenewEvery * time.Duration(i) / time.Duration(len(clients)))
			f.work(ctx, c, &api.Worker{Id: fmt.Sprint(i), Threads: 1, Numerics: api.WorkerVersion})
		})
	}
	time.Sleep(time.Until(f.from))
	seconds := -metric(leader, "process_cpu_seconds_total")
	<-ctx.Done()
	seconds += metric(leader, "process_cpu_seconds_total")
	if metric(leader, "tandem_leader") != 1 {
		b.Fatal("the leader changed: the machine is too busy for this benchmark")
	}
	perCall := time.Duration(seconds * float64(time.Second) / float64(f.calls.Load()))
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(100*float64(f.busy.Load())/float64(window)/float64(len(clients)), "%busy")
	b.ReportMetric(float64(f.calls.Load())/window.Seconds(), "calls/s")
	b.ReportMetric(seconds/window.Seconds(), "leader-cores")
	b.ReportMetric(metric(leader, "process_resident_memory_bytes")/(1<<20), "leader-MiB")
	b.ReportMetric(float64(perCall.Microseconds()), "µs/call")
}

// measureCosts returns the processor time that a real leader spends on a call and on a ping, with all that it does
// besides. Its workers call as fast as it answers, over mutual TLS.
func measureCosts(b *testing.B, fit time.Duration) (perCall, perPing time.Duration) {
	const connections, rounds = 10, 500
	authority := newAuthority(b)
	addresses, monitors := spawnReplicas(b, authority, "a")
	options := client.Options{Addresses: addresses, TLS: certificate(authority, trust.Coordinator), Patience: patience}
	check(b, dial(b, options).Submit(b.Context(), "wide", wideSpec(200)))
	options.TLS = certificate(authority, trust.Worker)
	options.TLS.NextProtos = []string{http2.NextProtoTLS}
	var calls, pings []func() error
	for range connections {
		c := dial(b, options)
		var last *task.Report
		calls = append(calls, func() error {
			// They share one id, so that no slow start holds them back, and it has the threads of a large cluster.
			lease, err := c.Lease(b.Context(), &api.Worker{Id: "w", Threads: 1000, Numerics: api.WorkerVersion}, last)
			if lease != nil {
				last = madeUpReport(*lease, fit)
			}
			return err
		})
	}
	costOf := func(callers []func() error, rounds int) time.Duration {
		seconds := -metric(monitors[0], "process_cpu_seconds_total")
		var group errgroup.Group
		for _, call := range callers {
			group.Go(func() (err error) {
				for i := 0; i < rounds && err == nil; i++ {
					err = call()
				}
				return err
			})
		}
		check(b, group.Wait())
		seconds += metric(monitors[0], "process_cpu_seconds_total")
		return time.Duration(seconds * float64(time.Second) / float64(rounds*len(callers)))
	}
	costOf(calls, 5) // which makes the connections
	perCall = costOf(calls, rounds)
	for range connections {
		//nolint:staticcheck // its successor in net/http cannot send a ping
		conn := must(new(http2.Transport).NewClientConn(must(tls.Dial("tcp", addresses[0], options.TLS))))
		defer conn.Close()
		pings = append(pings, func() error { return conn.Ping(b.Context()) })
	}
	return perCall, costOf(pings, 4*rounds)
}

func BenchmarkConnectedWorkers(b *testing.B) {
	for _, fit := range []time.Duration{10 * time.Millisecond, 2 * time.Second} {
		b.Run(fmt.Sprintf("%d/%v", *connectedWorkers, fit), func(b *testing.B) { measureFleet(b, fit) })
	}
}

// BenchmarkSimulatedWorkers measures what calls and pings cost a real leader, and charges that to a simulated one.
func BenchmarkSimulatedWorkers(b *testing.B) {
	for _, c := range []struct {
		workers, runs int
		fit           time.Duration
	}{{1000, 200, 10 * time.Millisecond}, {1000, 400, 10 * time.Millisecond}, {10_000, 200, 2 * time.Second}} {
		b.Run(fmt.Sprintf("%d/%v/%d", c.workers, c.fit, c.runs), func(b *testing.B) {
			perCall, perPing := *givenCallCost, *givenPingCost
			if perCall == 0 {
				perCall, perPing = measureCosts(b, c.fit)
			}
			for _, cores := range []int{2, 4} {
				b.Run(fmt.Sprint(cores), func(b *testing.B) {
					s := simulation{
						workers: c.workers, cores: cores, fit: c.fit, perCall: perCall, perPing: perPing, clock: processor.Time,
					}
					load := s.run(wideSpec(c.runs), warmUp, window)
					b.ReportMetric(0, "ns/op")
					b.ReportMetric(100*load.busy, "%busy")
					b.ReportMetric(load.callsPerSecond, "calls/s")
					b.ReportMetric(load.leaderCores, "leader-cores")
					b.ReportMetric(float64(perCall.Microseconds()), "µs/call")
					b.ReportMetric(float64(perPing.Microseconds()), "µs/ping")
				})
			}
		})
	}
}
