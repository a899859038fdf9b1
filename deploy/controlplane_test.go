//go:build full && linux

package deploy

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"os/exec"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/testkit/netlab"
)

const namespace = "research"

// A controlPlane is a real Kubernetes without nodes: it makes pods, which stay pending.
type controlPlane struct {
	t   *testing.T
	lab *netlab.Lab
}

// startControlPlane points kubectl and helm at a namespace that enforces restricted Pod Security.
func startControlPlane(t *testing.T, lab *netlab.Lab) controlPlane {
	k := controlPlane{t, lab}
	dir := t.TempDir()
	token := rand.Text()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	netlab.Check(t, err)
	signingKey := dir + "/accounts.key"
	block := pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}
	lab.WriteFile(signingKey, pem.EncodeToMemory(&block))
	lab.WriteFile(dir+"/users", []byte(token+",admin,admin,system:masters\n"))
	lab.Start(nil, "etcd", "--data-dir=/run/etcd")
	lab.Start(nil, "kube-apiserver", "--etcd-servers=http://127.0.0.1:2379", "--cert-dir="+dir,
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none",
		"--service-cluster-ip-range=10.96.0.0/24", "--token-auth-file="+dir+"/users",
		"--service-account-issuer=https://localhost",
		"--service-account-key-file="+signingKey, "--service-account-signing-key-file="+signingKey)

	t.Setenv("KUBECONFIG", dir+"/config")
	k.kubectl("config set-cluster lab --server=https://127.0.0.1:6443 --certificate-authority=" + dir + "/apiserver.crt")
	k.kubectl("config set-credentials admin --token=" + token)
	k.kubectl("config set-context lab --cluster=lab --user=admin --namespace=" + namespace)
	k.kubectl("config use-context lab")
	lab.Await("the API server", func() bool { return exec.Command("kubectl", "get", "--raw=/readyz").Run() == nil })

	lab.Start(nil, "kube-controller-manager", "--kubeconfig="+dir+"/config", "--leader-elect=false", "--secure-port=0",
		"--controllers=statefulset,deployment,replicaset,disruption")
	k.kubectl("create namespace " + namespace)
	k.kubectl("label namespace " + namespace + " pod-security.kubernetes.io/enforce=restricted")
	return k
}

func (k controlPlane) kubectl(args string) string {
	k.t.Helper()
	return k.lab.Command(strings.Fields("kubectl " + args)...)
}

// get decodes what `kubectl get` finds.
func get[T any](k controlPlane, what string) (object T) {
	k.t.Helper()
	netlab.Check(k.t, json.Unmarshal([]byte(k.kubectl("get --output=json "+what)), &object))
	return object
}

// pods waits until there are n pods that match a selector.
func (k controlPlane) pods(selector string, n int) (pods []pod) {
	k.lab.Await("the pods of "+selector, func() bool {
		pods = get[struct{ Items []pod }](k, "pods --selector="+selector).Items
		return len(pods) == n
	})
	return pods
}

func (k controlPlane) secret(name string) map[string][]byte {
	return get[struct{ Data map[string][]byte }](k, "secret "+name).Data
}
