//go:build full && linux

package netlab

import (
	"fmt"
	"strings"
)

// A Host is a network namespace on a lab's bridge.
type Host struct {
	Name    string
	Address string

	lab *Lab
	id  string // of the namespace, and of its port on the bridge
}

// AddHost returns a new host, whose name the whole lab can resolve.
func (l *Lab) AddHost(name string) *Host {
	h := &Host{Name: name, lab: l, id: fmt.Sprint("host", len(l.hosts))}
	l.hosts = append(l.hosts, h)
	l.ip("netns add %s", h.id)
	l.ip("link add %s master %s up type veth peer name eth0 netns %[1]s", h.id, bridge)
	h.ip("link set lo up")
	h.ip("link set eth0 up")
	h.Move()
	return h
}

func (h *Host) ip(format string, args ...any) {
	h.lab.t.Helper()
	h.lab.ip("-netns "+h.id+" "+format, args...)
}

// Move gives the host an address that has never been used. Its old one falls silent.
func (h *Host) Move() {
	h.lab.leased++
	h.Address = fmt.Sprint(strings.TrimSuffix(Hub, "1"), h.lab.leased)
	h.ip("address flush dev eth0")
	h.ip("address add %s/24 dev eth0", h.Address)
	h.lab.publishNames()
}

// Unplug drops all that the host sends or is sent, without a word to either side.
func (h *Host) Unplug() (heal func()) {
	h.lab.ip("link set %s nomaster", h.id)
	return func() { h.lab.ip("link set %s master %s", h.id, bridge) }
}

// Sever silently drops the packets between this host and another.
func (h *Host) Sever(other *Host) (heal func()) {
	const toNobody = "neighbour replace %s dev eth0 lladdr 02:00:00:00:00:ff nud permanent"
	h.ip(toNobody, other.Address)
	other.ip(toNobody, h.Address)
	return func() {
		h.ip("neighbour delete %s dev eth0", other.Address)
		other.ip("neighbour delete %s dev eth0", h.Address)
	}
}

// Throttle bounds the bytes that the host sends in a second.
func (h *Host) Throttle(rate int) {
	const command = "tc -netns %s qdisc replace dev eth0 root tbf rate %dbps burst %d limit 1mb"
	h.lab.Command(strings.Fields(fmt.Sprintf(command, h.id, rate, max(rate/4, 4096)))...)
}
