package io.drover.resilience;

import io.drover.config.Settings;

/** The record of a deployment on trial. */
public final class CanaryTrial {
    public record View(String state, double percent, long calls, long errors) {}

    private final Settings.Canary settings;
    private final Runnable onRollback;
    private double credit;
    private long calls;
    private long errors;
    private boolean rolledBack;

    CanaryTrial(Settings.Canary settings, Runnable onRollback) {
        this.settings = settings;
        this.onRollback = onRollback;
    }

    /** Whether the next call is this canary's. Its share is spread evenly, not drawn by chance. */
    public synchronized boolean selectsNextCall() {
        credit += settings.percent();
        if (credit < 100) {
            return false;
        }
        credit -= 100;
        return !rolledBack;
    }

    /** @param sessionHash a session's fixed place, from 0 up to 1 */
    public synchronized boolean selectsSession(double sessionHash) {
        return !rolledBack && sessionHash * 100 < settings.percent();
    }

    public synchronized void record(boolean failed) {
        calls++;
        errors += failed ? 1 : 0;
        if (!rolledBack && calls >= settings.minCalls() && errors > settings.maxErrorRate() * calls) {
            rolledBack = true;
            onRollback.run();
        }
    }

    public synchronized View view() {
        return new View(rolledBack ? "rolled_back" : "running", settings.percent(), calls, errors);
    }

    synchronized void restart() {
        calls = 0;
        errors = 0;
        rolledBack = false;
    }

    Settings.Canary settings() {
        return settings;
    }
}
