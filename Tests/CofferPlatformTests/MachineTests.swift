import CofferTestSupport
import Testing

@testable import CofferPlatform

struct MachineTests {
    @Test func aTracerIsSeen() throws {
        #expect(try probe("traced") == "false")
        #expect(try probe("traced", under: ["/usr/bin/strace", "-o", "/dev/null"]) == "true")
    }

    @Test func aThreadsNameCannotPassForItsTracer() {
        #expect(Machine.tracer(inStatus: "Name:\tTracerPid: 0\nTracerPid:\t71\nUid:\t0\n") == 71)
        #expect(Machine.tracer(inStatus: "Name:\tcoffer\n") == nil)
    }

    @Test func noLibraryIsLoadedBeforeItIsUsed() throws {
        let maps = try probe("libraries")
        #expect(maps.contains("libcrypto"))
        for library in ["libtss2", "libsecret", "libglib", "libpam", "libdbus"] { #expect(!maps.contains(library)) }
    }

    @Test func onlyTheKnownGatewaysOfDefaultRoutesAreGiven() {
        let routes = """
            Iface\tDestination\tGateway \tFlags\tRefCnt\tUse\tMetric\tMask\t\tMTU\tWindow\tIRTT
            wlan0\t00000000\t0101A8C0\t0003\t0\t0\t600\t00000000\t0\t0\t0
            wlan0\t00000000\t0101A8C0\t0003\t0\t0\t700\t00000000\t0\t0\t0
            eth0\t00000000\tFE00000A\t0003\t0\t0\t100\t00000000\t0\t0\t0
            eth1\t00000000\t0102000A\t0003\t0\t0\t100\t00000000\t0\t0\t0
            tun0\t00000000\t00000000\t0001\t0\t0\t50\t00000000\t0\t0\t0
            eth0\t00000000\t0700000A\t0003\t0\t0\t0\t00000080\t0\t0\t0
            eth0\t0000100A\t0700000A\t0003\t0\t0\t0\t0000FFFF\t0\t0\t0
            short
            """
        let neighbours = """
            IP address       HW type     Flags       HW address            Mask     Device
            192.168.1.1      0x1         0x2         AA:BB:CC:00:11:22     *        wlan0
            192.168.1.1      0x1         0x2         02:00:00:00:00:01     *        docker0
            192.168.1.10     0x1         0x2         02:00:00:00:00:02     *        wlan0
            10.0.0.254       0x1         0x6         0c:00:00:00:00:03     *        eth0
            10.0.0.7         0x1         0x2         02:00:00:00:00:04     *        eth0
            10.0.2.1         0x1         0x0         02:00:00:00:00:05     *        eth1
            short
            """
        #expect(Machine.gateways(routes: routes, neighbours: neighbours) == ["0c:00:00:00:00:03", "aa:bb:cc:00:11:22"])
        #expect(Machine.gateways(routes: "", neighbours: neighbours) == [])
        #expect(Machine.gateways(routes: routes, neighbours: "10.0.2.1 0x1 0x2 00:00:00:00:00:00 * eth1") == [])
    }
}
