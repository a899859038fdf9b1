//go:build full && linux

package deploy

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tandem-fs/tandem/internal/testkit/minio"
	"github.com/tandem-fs/tandem/internal/testkit/netlab"
)

const (
	chart    = "helm/tandem"
	required = "image=tandem,store.url=s3://" + minio.Bucket + "/cluster"
)

func TestTheChartsPodsRunAJob(t *testing.T) {
	if !netlab.Inside() { // where the test sets KUBECONFIG
		t.Parallel()
	}
	netlab.Run(t, func(lab *netlab.Lab) {
		k, built := startControlPlane(t, lab), buildImage(t, lab)
		researcher := installChart(k)
		service := get[struct {
			Spec struct {
				Selector map[string]string
				Ports    [1]struct{ TargetPort string }
			}
		}](k, "service tandem").Spec
		var selector []string
		for label, value := range service.Selector {
			selector = append(selector, label+"="+value)
		}
		coordinators := k.pods(strings.Join(selector, ","), 3)
		processes := startPods(k, slices.Concat(k.pods("app.kubernetes.io/component=worker", 2), coordinators), built)

		for _, p := range coordinators {
			submitExample(t, lab, append(researcher, "--coordinators", p.address(service.Ports[0].TargetPort))...)
		}
		for _, process := range processes {
			if code := process.Stop(syscall.SIGTERM); code != 0 {
				t.Errorf("SIGTERM ends a pod with exit code %d", code)
			}
		}
		guarded := k.kubectl("get poddisruptionbudget tandem-coordinator --output=jsonpath={.status.expectedPods}")
		if guarded != "3" {
			t.Errorf("the disruption budget covers %s pods, want 3", guarded)
		}
		checkOtherValues(k)
	})
}

// installChart follows docs/install.md, and returns a researcher's flags.
func installChart(k controlPlane) []string {
	certs, researcher := makeCerts(k.t, k.lab)
	_, env := k.lab.StartStore()
	endpoint := strings.TrimPrefix(env[0], "AWS_ENDPOINT_URL=")
	k.kubectl("create secret generic tandem-coordinator" +
		" --from-file=" + certs + "/coordinator --from-file=" + certs + "/tokens")
	k.kubectl("create secret generic tandem-worker --from-file=" + certs + "/worker")
	k.kubectl("create secret generic tandem-store --from-literal=AWS_ACCESS_KEY_ID=" + minio.AccessKey +
		" --from-literal=AWS_SECRET_ACCESS_KEY=" + minio.SecretKey)
	k.lab.Command("helm", "install", "tandem", chart,
		"--set", required+",store.region="+minio.Region+",store.endpoint="+endpoint)
	return researcher
}

// startPods returns once every pod passes its probes.
func startPods(k controlPlane, pods []pod, built image) (processes []*netlab.Process) {
	var hosts []*netlab.Host
	for _, p := range pods {
		hosts = append(hosts, k.lab.AddHost(p.dnsName()))
	}
	for i, p := range pods {
		processes = append(processes, k.start(p, built, hosts[i]))
		// Those that come before a majority of the coordinators must live without it.
		k.lab.Await(p.Metadata.Name+" to be alive", func() bool { return p.passes(p.Spec.Containers[0].LivenessProbe) })
	}
	for _, p := range pods {
		k.lab.Await(p.Metadata.Name+" to be ready", func() bool { return p.passes(p.Spec.Containers[0].ReadinessProbe) })
	}
	return processes
}

// checkOtherValues has the API server validate what the defaults leave out.
func checkOtherValues(k controlPlane) {
	for values, want := range map[string]string{
		"coordinator.replicas=5,worker.autoscaling.enabled=true,service.type=LoadBalancer":               "averageUtilization",
		"coordinator.replicas=1,worker.autoscaling.enabled=true,worker.autoscaling.queuePerWorker=4":     "type: External",
		"store.cloudCredentials=true,worker.env[0].name=A,worker.env[0].value=b,worker.image=plugins":    "TANDEM_CLOUD_CREDENTIALS",
		"coordinator.volume.storageClass=fast,worker.nodeSelector.pool=batch,imagePullSecrets[0].name=a": "storageClassName",
	} {
		rendered := k.lab.Command("helm", "template", strings.Repeat("n", 53), chart, "--set", required+","+values)
		if !strings.Contains(rendered, want) {
			k.t.Errorf("with %s the chart lacks %q", values, want)
		}
		manifest := filepath.Join(k.t.TempDir(), "manifest.yaml")
		k.lab.WriteFile(manifest, []byte(rendered))
		k.kubectl("create --dry-run=server --validate=strict --warnings-as-errors --filename=" + manifest)
	}
}

func TestTheChartRefusesBadValues(t *testing.T) {
	t.Parallel()
	for values, want := range map[string]string{
		"image=":                 "set image",
		"store.url=":             "set store.url",
		"store.url=/data":        "s3://",
		"coordinator.replicas=2": "replicas",
		"worker.replica=2":       "replica",
	} {
		output, err := exec.Command("helm", "template", chart, "--set", required+","+values).CombinedOutput()
		if err == nil || !strings.Contains(string(output), want) {
			t.Errorf("%s: got %v and %s, want a refusal with %q", values, err, output, want)
		}
	}
}
