package coordinator

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/tandem-fs/tandem/coordinator/internal/schedule"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/task"
)

// The gauges are 0 on a follower, so their sum over the replicas is the cluster's.
var (
	leaderGauge = prometheus.NewDesc("tandem_leader", "1 if this replica leads.", nil, nil)
	queueGauge  = prometheus.NewDesc("tandem_queue_depth",
		"Tasks of about half a second that wait for a worker's thread.", nil, nil)
	workersGauge = prometheus.NewDesc("tandem_workers", "Workers that have called lately.", nil, nil)
	threadsGauge = prometheus.NewDesc("tandem_worker_threads", "Threads of those workers.", nil, nil)
	runningGauge = prometheus.NewDesc("tandem_tasks_running", "Tasks under lease.", nil, nil)
	jobsGauge    = prometheus.NewDesc("tandem_jobs", "Jobs by state.", []string{"state"}, nil)
)

// metrics need no credentials, so they name no job and no worker.
type metrics struct {
	leader func() *leader
	steps  prometheus.Counter
	tasks  *prometheus.CounterVec
}

func newMetrics(leader func() *leader) *metrics {
	m := &metrics{
		leader: leader,
		steps: prometheus.NewCounter(prometheus.CounterOpts{
			Name: "tandem_steps_total", Help: "Steps that this replica has committed as leader.",
		}),
		tasks: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "tandem_tasks_total", Help: "Tasks that workers have reported on.",
		}, []string{"outcome"}),
	}
	for _, outcome := range []string{"done", "failed", "returned"} {
		m.tasks.WithLabelValues(outcome)
	}
	return m
}

func (m *metrics) countReport(report task.Report) {
	outcome := "returned"
	if report.Failure != "" {
		outcome = "failed"
	} else if report.Result != nil {
		outcome = "done"
	}
	m.tasks.WithLabelValues(outcome).Inc()
}

func (m *metrics) Describe(out chan<- *prometheus.Desc) { prometheus.DescribeByCollect(m, out) }

func (m *metrics) Collect(out chan<- prometheus.Metric) {
	gauges := map[*prometheus.Desc]int{leaderGauge: 0, queueGauge: 0, workersGauge: 0, threadsGauge: 0, runningGauge: 0}
	jobs := map[job.State]int{job.Running: 0, job.Cancelled: 0, job.Failed: 0, job.Done: 0}
	if l := m.leader(); l != nil {
		l.read(func(s *schedule.Scheduler) {
			workers, leases := s.Workers()
			gauges[leaderGauge] = 1
			gauges[queueGauge] = s.QueueDepth()
			gauges[workersGauge] = len(workers)
			for _, w := range workers {
				gauges[threadsGauge] += w.Threads
				gauges[runningGauge] += leases[w.ID]
			}
		})
		for _, j := range l.log.Jobs() {
			if j.Live() {
				jobs[j.State()]++
			}
		}
	}
	for gauge, value := range gauges {
		out <- prometheus.MustNewConstMetric(gauge, prometheus.GaugeValue, float64(value))
	}
	for state, count := range jobs {
		out <- prometheus.MustNewConstMetric(jobsGauge, prometheus.GaugeValue, float64(count), string(state))
	}
	m.steps.Collect(out)
	m.tasks.Collect(out)
}
