package io.drover.gateway.call;

import static java.util.Objects.requireNonNull;

import io.drover.common.CallFailure;
import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.dialect.ReplyScanner;
import io.drover.dialect.scan.RequestSummary;
import io.drover.ledger.Bill;
import io.drover.limits.LimitDecision;
import io.drover.resilience.Target;
import io.netty.handler.codec.http.HttpHeaders;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.web.server.ServerWebExchangeDecorator;

/** One try of a call at one target. Attempts may overlap, so nothing of theirs is put on the call until one wins. */
public final class Attempt extends ServerWebExchangeDecorator {
    /** What goes to the provider, in {@code dialect}. The outline is of this body, not of the caller's. */
    public record Request(
            Dialect dialect, String url, List<ByteBuffer> body, RequestSummary outline, boolean hidesUsage) {}

    private final Call call;
    private final Target target;
    private final boolean reconnect;
    private final BooleanSupplier hasAlternative;
    private final long startNanos;
    private final Map<String, String> headers = new LinkedHashMap<>();
    private final Map<String, String> replyHeaders = new LinkedHashMap<>();
    private final CleanupStack cleanup = new CleanupStack();
    private @Nullable Request request;
    private ReplyTranslator translator = ReplyTranslator.NONE;
    private @Nullable CostCalculator costCalculator;
    private Consumer<HttpHeaders> onReplyHead = head -> {};
    private boolean hasQuota;
    private @Nullable ReplyScanner scanner;
    private boolean mayBeCharged;
    private @Nullable Reply reply;
    private @Nullable CallFailure failure;
    private Bill bill = Bill.NOTHING;
    private long endNanos;

    public Attempt(Call call, Target target, boolean reconnect, BooleanSupplier hasAlternative) {
        super(call);
        this.call = call;
        this.target = target;
        this.reconnect = reconnect;
        this.hasAlternative = hasAlternative;
        this.startNanos = call.elapsedNanos();
    }

    public Call call() {
        return call;
    }

    public Target target() {
        return target;
    }

    /** Whether it must have a new connection, a pooled one having failed. */
    public boolean reconnects() {
        return reconnect;
    }

    /** Whether there is another target to turn to if this attempt is given up. */
    public boolean hasAlternative() {
        return hasAlternative.getAsBoolean();
    }

    /** After the start of the call. */
    public long startNanos() {
        return startNanos;
    }

    public long elapsedNanos() {
        return (isEnded() ? endNanos : call.elapsedNanos()) - startNanos;
    }

    public boolean hasQuota() {
        return hasQuota;
    }

    /** Keeps a lease on the provider's quota until the attempt ends. */
    public void holdQuota(LimitDecision.Lease lease) {
        hasQuota = true;
        onEnd(() -> lease.release(bill.usage().rateLimitedTokens()));
    }

    /** For the provider; names are in lower case. */
    public Map<String, String> headers() {
        return headers;
    }

    public Request request() {
        return requireNonNull(request);
    }

    public void request(Request request) {
        this.request = request;
    }

    /** The rest of the request is still needed to bill it. */
    void dropRequestBody() {
        if (request != null) {
            request = new Request(request.dialect(), request.url(), List.of(), request.outline(), request.hidesUsage());
        }
    }

    public ReplyTranslator translator() {
        return translator;
    }

    public void translator(ReplyTranslator translator) {
        this.translator = translator;
    }

    public CostCalculator tariff() {
        return requireNonNull(costCalculator);
    }

    public void tariff(CostCalculator costCalculator) {
        this.costCalculator = costCalculator;
    }

    public void onReplyHead(Consumer<HttpHeaders> listener) {
        onReplyHead = listener;
    }

    public void replyHead(HttpHeaders head) {
        onReplyHead.accept(head);
    }

    /** For the caller, if this attempt wins. */
    public Map<String, String> replyHeaders() {
        return replyHeaders;
    }

    public @Nullable ReplyScanner watch() {
        return scanner;
    }

    public void watch(ReplyScanner scanner) {
        this.scanner = scanner;
    }

    /** Whether the provider has the request, and has not turned it down. */
    public boolean mayBeCharged() {
        return mayBeCharged;
    }

    public void mayBeCharged(boolean mayBeCharged) {
        this.mayBeCharged = mayBeCharged;
    }

    public boolean hasReply() {
        return reply != null;
    }

    public Reply reply() {
        return requireNonNull(reply);
    }

    public void reply(Reply reply) {
        this.reply = reply;
    }

    public Bill bill() {
        return bill;
    }

    public void bill(Bill bill) {
        this.bill = bill;
    }

    /** Absent while it runs, and after a success. */
    public @Nullable CallFailure failure() {
        return failure;
    }

    public @Nullable FailureKind failureKind() {
        return failure == null ? null : failure.kind();
    }

    public boolean isProviderFault() {
        return failure != null && failure.kind().isProviderFault();
    }

    /** Steps run in the reverse of this order, so an earlier filter sees what later ones have settled. */
    public void onEnd(Runnable step) {
        cleanup.add(step);
    }

    public boolean isEnded() {
        return cleanup.isDone();
    }

    /**
     * Only the first ending counts.
     *
     * @param failure absent after a success
     */
    public void end(@Nullable CallFailure failure) {
        if (!isEnded()) {
            this.failure = failure;
            this.endNanos = call.elapsedNanos();
            cleanup.run();
            translator = ReplyTranslator.NONE;
            if (failure != null) {
                dropRequestBody();
            }
        }
    }
}
