package io.drover.dialect.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.Dialect;
import io.drover.conversation.Turn;
import io.drover.dialect.json.MemberListener;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Makes the {@link PromptFingerprint} of a request in any dialect, while {@link RequestScanner} walks it.
 *
 * <p>Only values are hashed, without cache marks and the types of blocks. Agents move their marks on every turn, and turn a
 * string into a text block to give it one. Neither changes what the provider caches.
 */
public final class PromptHasher implements MemberListener {

    private enum Section {
        TOOLS,
        SYSTEM,
        HISTORY,
        OTHER
    }

    /** The depth of an object in one of the request's lists, such as a tool or a message. */
    private static final int ITEM_DEPTH = 3;

    /** A longer history gets no fingerprint, because no memory is reserved for the hashes. */
    private static final int MAX_MESSAGES = 20_000;

    private static final int MAX_ROLE_BYTES = 16;
    private static final int NO_MARK = Integer.MAX_VALUE;

    /** Claude Code changes this block from call to call. Neither Anthropic nor a translation shows it to the model. */
    private static final byte[] BILLING_HEADER = "\"x-anthropic-billing-header:".getBytes(UTF_8);

    private final byte[] body;
    private final Dialect dialect;
    private final CRC32C item = new CRC32C();
    private final IntStream.Builder messages = IntStream.builder();

    private Section section = Section.OTHER;
    private int markDepth = NO_MARK;
    private Section itemSection = Section.OTHER;
    private String itemRole = "";
    private boolean isToolOutput;
    private int itemBytes;

    private int tools;
    private int system;
    private int messageCount;
    private int openingLength;
    private long newBytes;

    public PromptHasher(byte[] body, Dialect dialect) {
        this.body = body;
        this.dialect = dialect;
    }

    /** Returns null if the request has no messages, or too many. */
    public @Nullable PromptFingerprint fingerprint() {
        return messageCount == 0 || messageCount > MAX_MESSAGES
                ? null
                : new PromptFingerprint(tools, system, messages.build().toArray(), openingLength, newBytes);
    }

    @Override
    public boolean onMember(String name, int depth) {
        if (depth == 1) {
            section = sectionOf(name);
            // This ends the previous member, if that was a plain string.
            endItem();
        }
        if (depth == ITEM_DEPTH && section == Section.HISTORY) {
            isToolOutput |= name.equals("output");
            // Codex sends its tools as the first item of its input.
            itemSection = messageCount == 0 && name.equals("tools") ? Section.TOOLS : itemSection;
        }
        if (depth <= markDepth) {
            markDepth = InputScanner.isCacheMark(name) ? depth : NO_MARK;
        }
        return section != Section.OTHER && markDepth == NO_MARK && (section == Section.TOOLS || !name.equals("type"));
    }

    @Override
    public void onValue(String name, int depth, int from, int to) {
        if (depth == ITEM_DEPTH && name.equals("role") && to - from <= MAX_ROLE_BYTES) {
            itemRole = new String(body, from, to - from, UTF_8);
        } else if (section == Section.TOOLS && name.equals("defer_loading") && body[from] == 't') {
            // A deferred tool is not part of the cached prefix.
            itemSection = Section.OTHER;
        }
        if (section != Section.SYSTEM || !isBillingHeader(from, to)) {
            item.update(body, from, to - from);
            itemBytes += to - from;
        }
    }

    @Override
    public void onObjectEnd(int depth) {
        if (depth <= ITEM_DEPTH) {
            endItem();
        }
    }

    private Section sectionOf(String name) {
        return switch (name) {
            case "tools", "functions" -> Section.TOOLS;
            case "toolConfig" -> dialect == Dialect.CONVERSE ? Section.TOOLS : Section.OTHER;
            case "system", "instructions", "systemInstruction", "system_instruction" -> Section.SYSTEM;
            case "messages", "input", "contents" -> Section.HISTORY;
            default -> Section.OTHER;
        };
    }

    private boolean isBillingHeader(int from, int to) {
        int end = Math.min(to, from + BILLING_HEADER.length);
        return Arrays.equals(body, from, end, BILLING_HEADER, 0, BILLING_HEADER.length);
    }

    private void endItem() {
        if (itemBytes > 0) {
            int hash = (int) item.getValue();
            switch (itemSection) {
                case TOOLS -> tools = 31 * tools + hash;
                case SYSTEM -> system = 31 * system + hash;
                case HISTORY -> addMessage(hash);
                case OTHER -> {}
            }
        }
        item.reset();
        itemSection = section;
        itemRole = "";
        isToolOutput = false;
        itemBytes = 0;
    }

    private void addMessage(int hash) {
        Turn.Role role = roleOfItem();
        if (role == Turn.Role.SYSTEM && messageCount == 0) {
            system = 31 * system + hash;
            return;
        }
        if (role != Turn.Role.ASSISTANT && openingLength == messageCount) {
            openingLength++;
        }
        newBytes = role == Turn.Role.ASSISTANT ? 0 : newBytes + itemBytes;
        if (++messageCount <= MAX_MESSAGES) {
            messages.add(hash);
        }
    }

    private Turn.Role roleOfItem() {
        return switch (itemRole) {
            case "\"system\"", "\"developer\"" -> Turn.Role.SYSTEM;
            case "\"assistant\"", "\"model\"" -> Turn.Role.ASSISTANT;
            // In Responses, the model's reasoning and tool calls have no role.
            case "" ->
                dialect == Dialect.RESPONSES && messageCount > 0 && !isToolOutput
                        ? Turn.Role.ASSISTANT
                        : Turn.Role.USER;
            default -> Turn.Role.USER;
        };
    }
}
