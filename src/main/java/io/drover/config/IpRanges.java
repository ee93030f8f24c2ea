package io.drover.config;

import com.fasterxml.jackson.annotation.JsonValue;
import io.netty.handler.ipfilter.IpFilterRuleType;
import io.netty.handler.ipfilter.IpSubnetFilterRule;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;

/** A list of IP addresses and CIDR ranges that an address can be tested against. */
public final class IpRanges {
    static final String FORMAT_MESSAGE = "must list addresses or CIDR ranges, such as 10.0.0.0/8";

    private final List<String> entries;
    private final List<IpSubnetFilterRule> ranges;

    /**
     * Parses the entries, and never looks up a host name.
     *
     * @throws IllegalArgumentException if an entry is neither an address nor a range
     */
    public IpRanges(List<String> entries) {
        this.entries = List.copyOf(entries);
        this.ranges = entries.stream().map(IpRanges::parseRange).toList();
    }

    static boolean areValid(List<String> entries) {
        try {
            entries.forEach(IpRanges::parseRange);
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    public boolean contains(InetAddress address) {
        InetSocketAddress socket = new InetSocketAddress(address, 0);
        return ranges.stream().anyMatch(range -> range.matches(socket));
    }

    @JsonValue
    public List<String> entries() {
        return entries;
    }

    private static IpSubnetFilterRule parseRange(String text) {
        String[] parts = text.split("/", 2);
        InetAddress address = NetUtil.createInetAddressFromIpAddressString(parts[0].strip());
        if (address == null) {
            throw new IllegalArgumentException("not an address");
        }
        int bits = parts.length == 1 ? address.getAddress().length * Byte.SIZE : Integer.parseInt(parts[1].strip());
        return new IpSubnetFilterRule(address, bits, IpFilterRuleType.ACCEPT);
    }
}
