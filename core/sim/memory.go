package sim

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"
)

const (
	pageBits = 16
	pageSize = 1 << pageBits
	// MaxMemory is how many bytes a program may write to.
	MaxMemory = 256 << 20
)

type page [pageSize]byte

// Memory is a 32-bit address space. A page takes room only once it is written, and is shared with snapshots until it is
// written again.
type Memory struct {
	readable, writable *[1 << (32 - pageBits)]*page
	bigEndian          bool
	regions            []region
	// written lists the numbers of the pages that are not all zeros.
	written []uint16
	// copied counts the pages that have been allocated.
	copied int
	zeros  *page
	// excuse, if not nil, may let a misaligned access happen.
	excuse func(address uint32) bool
}

// region is a range of mapped addresses.
type region struct {
	start, end uint32
	writable   bool
}

func newMemory(bigEndian bool) Memory {
	return Memory{
		readable: new([1 << (32 - pageBits)]*page), writable: new([1 << (32 - pageBits)]*page),
		bigEndian: bigEndian, zeros: new(page),
	}
}

// BigEndian reports the byte order.
func (m *Memory) BigEndian() bool { return m.bigEndian }

// regionAt returns the region that has a part of the address's page, or nil.
func (m *Memory) regionAt(address uint32) *region {
	for i := range m.regions {
		if r := &m.regions[i]; r.start < r.end && r.start>>pageBits <= address>>pageBits && address&^(pageSize-1) < r.end {
			return r
		}
	}
	return nil
}

func unmapped(access string, address uint32) *Fault {
	return &Fault{Message: fmt.Sprintf("%s unmapped address 0x%08x", access, address), unmapped: true, address: address}
}

// reading returns the rest of the page from an address, which must be a multiple of align.
func (m *Memory) reading(address, align uint32) []byte {
	p := m.readable[address>>pageBits]
	if p == nil || address&(align-1) != 0 {
		p = m.firstRead(address, align)
	}
	return p[uint16(address):]
}

func (m *Memory) firstRead(address, align uint32) *page {
	if m.isMisaligned(address, align) {
		Fail("misaligned load of %d bytes from address 0x%08x", align, address)
	}
	if m.regionAt(address) == nil {
		panic(unmapped("load from", address))
	}
	if m.readable[address>>pageBits] == nil {
		m.readable[address>>pageBits] = m.zeros
	}
	return m.readable[address>>pageBits]
}

func (m *Memory) isMisaligned(address, size uint32) bool {
	return address&(size-1) != 0 && (m.excuse == nil || address%pageSize+size > pageSize || !m.excuse(address))
}

// writing is reading for a store.
func (m *Memory) writing(address, align uint32) []byte {
	p := m.writable[address>>pageBits]
	if p == nil || address&(align-1) != 0 {
		p = m.firstWrite(address, align)
	}
	return p[uint16(address):]
}

func (m *Memory) firstWrite(address, align uint32) *page {
	switch r := m.regionAt(address); {
	case m.isMisaligned(address, align):
		Fail("misaligned store of %d bytes to address 0x%08x", align, address)
	case r == nil:
		panic(unmapped("store to", address))
	case !r.writable:
		Fail("store to read-only address 0x%08x", address)
	case m.writable[address>>pageBits] != nil:
		return m.writable[address>>pageBits]
	}
	number, fresh := uint16(address>>pageBits), new(page)
	if old := m.readable[number]; old != nil && old != m.zeros {
		*fresh = *old
	} else if len(m.written) == MaxMemory/pageSize {
		Fail("the program has written to more than %d MiB of memory", MaxMemory>>20)
	} else {
		m.written = append(m.written, number)
	}
	m.copied++
	m.readable[number], m.writable[number] = fresh, fresh
	return fresh
}

// CheckStore raises the fault, if any, that a store of size bytes would.
func (m *Memory) CheckStore(address, size uint32) { m.writing(address, size) }

// Load8 reads a byte.
func (m *Memory) Load8(address uint32) uint32 { return uint32(m.reading(address, 1)[0]) }

// Load16 reads an aligned halfword.
func (m *Memory) Load16(address uint32) uint32 {
	value := binary.LittleEndian.Uint16(m.reading(address, 2))
	if m.bigEndian {
		value = bits.ReverseBytes16(value)
	}
	return uint32(value)
}

// Load32 reads an aligned word.
func (m *Memory) Load32(address uint32) uint32 {
	value := binary.LittleEndian.Uint32(m.reading(address, 4))
	if m.bigEndian {
		value = bits.ReverseBytes32(value)
	}
	return value
}

// Load64 reads an aligned doubleword.
func (m *Memory) Load64(address uint32) uint64 {
	value := binary.LittleEndian.Uint64(m.reading(address, 8))
	if m.bigEndian {
		value = bits.ReverseBytes64(value)
	}
	return value
}

// Store8 writes a byte.
func (m *Memory) Store8(address, value uint32) { m.writing(address, 1)[0] = byte(value) }

// Store16 writes an aligned halfword.
func (m *Memory) Store16(address, value uint32) {
	if m.bigEndian {
		value = bits.ReverseBytes32(value) >> 16
	}
	binary.LittleEndian.PutUint16(m.writing(address, 2), uint16(value))
}

// Store32 writes an aligned word.
func (m *Memory) Store32(address, value uint32) {
	if m.bigEndian {
		value = bits.ReverseBytes32(value)
	}
	binary.LittleEndian.PutUint32(m.writing(address, 4), value)
}

// Store64 writes an aligned doubleword.
func (m *Memory) Store64(address uint32, value uint64) {
	if m.bigEndian {
		value = bits.ReverseBytes64(value)
	}
	binary.LittleEndian.PutUint64(m.writing(address, 8), value)
}

// Load reads a number of up to 8 bytes at any address.
func (m *Memory) Load(address, size uint32) (value uint64) {
	for i := range size {
		value |= uint64(m.Load8(address+i)) << m.shiftOf(i, size)
	}
	return value
}

// Store writes a number of up to 8 bytes at any address.
func (m *Memory) Store(address, size uint32, value uint64) {
	for i := range size {
		m.Store8(address+i, uint32(value>>m.shiftOf(i, size)))
	}
}

func (m *Memory) shiftOf(index, size uint32) uint32 {
	if m.bigEndian {
		return 8 * (size - 1 - index)
	}
	return 8 * index
}

// Read fills a buffer from memory.
func (m *Memory) Read(address uint32, buffer []byte) {
	for len(buffer) > 0 {
		count := copy(buffer, m.reading(address, 1))
		address, buffer = address+uint32(count), buffer[count:]
	}
}

// Write copies bytes into memory.
func (m *Memory) Write(address uint32, data []byte) {
	for len(data) > 0 {
		count := copy(m.writing(address, 1), data)
		address, data = address+uint32(count), data[count:]
	}
}

// memorySnapshot shares its pages with the memory that it was taken from.
type memorySnapshot struct {
	regions []region
	numbers []uint16
	pages   []*page
}

func (m *Memory) snapshot() memorySnapshot {
	s := memorySnapshot{slices.Clone(m.regions), slices.Clone(m.written), make([]*page, len(m.written))}
	for i, number := range m.written {
		s.pages[i], m.writable[number] = m.readable[number], nil
	}
	return s
}

func (m *Memory) restore(s memorySnapshot) {
	clear(m.readable[:])
	clear(m.writable[:])
	m.regions, m.written = append(m.regions[:0], s.regions...), append(m.written[:0], s.numbers...)
	for i, number := range s.numbers {
		m.readable[number] = s.pages[i]
	}
}
