import java.io.File;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.*;

/**
 * A Java agent that notes which classes each class of tests runs, whatever the framework. Every few milliseconds it
 * borrows the probes that JaCoCo has set since, and credits them to the tests that were running. It stands in for
 * JaCoCo's own map of classes, so that it gives every probe back before JaCoCo writes its coverage.
 */
public final class UnprovenReach extends HashMap<Object, Object> implements Runnable {
    /** Its lines are `test` or `source`, a class, and its file as a JSON string, with tabs between them. */
    private final String table = System.getenv("UNPROVEN_CLASSES");
    private final Map<String, String[]> rows = new HashMap<>();
    /** JaCoCo measures this class too. A second class of ours would be added to this map while it is being changed. */
    private final Map<boolean[], String[]> watched = new IdentityHashMap<>();
    private final Map<boolean[], boolean[]> borrowed = new IdentityHashMap<>();
    private final Map<String, Set<String>> reached = new TreeMap<>();
    private final Map<String, Long> milliseconds = new HashMap<>();
    /** What has run since a test's own code last did. It may belong to the last test or to the next. */
    private final Set<String> since = new TreeSet<>();
    private Set<String> running = new HashSet<>();
    private long lookedAt = System.currentTimeMillis();
    private boolean isOver;

    public static void premain(String arguments) {
        Thread thread = new Thread(new UnprovenReach(), "unproven-reach");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void run() {
        try {
            for (String line : Files.readAllLines(Paths.get(table))) rows.put(line.split("\t")[1], line.split("\t"));
            Object agent = jacoco();
            Object data = agent.getClass().getMethod("getData").invoke(agent);
            Object store = field(data, "store").get(data);
            synchronized (store) {
                for (Map.Entry<?, ?> entry : ((Map<?, ?>) field(store, "entries").get(store)).entrySet())
                    put(entry.getKey(), entry.getValue());
                field(store, "entries").set(store, this);
                // Nothing is borrowed from a release of JaCoCo that would not ask for it back.
                agent.getClass().getMethod("getExecutionData", boolean.class).invoke(agent, false);
                if (!isOver) return;
                isOver = false;
            }
            for (; ; Thread.sleep(4))
                synchronized (store) {
                    if (isOver) return;
                    borrow();
                }
        } catch (Exception | LinkageError failure) {
            // The tests are then untraced, and may reach anything.
        }
    }

    @Override
    public Object put(Object id, Object data) {
        try {
            String[] row = rows.get(((String) field(data, "name").get(data)).replaceFirst("(?:Kt)?(?:\\$.*)?$", ""));
            boolean[] probes = (boolean[]) field(data, "probes").get(data);
            if (row != null) watched.put(probes, row);
            if (row != null) borrowed.put(probes, new boolean[probes.length]);
        } catch (ReflectiveOperationException failure) {
            rows.clear();
        }
        return super.put(id, data);
    }

    /** JaCoCo calls this, under its lock, before it writes. */
    @Override
    public Collection<Object> values() {
        if (!isOver) {
            borrow();
            isOver = true;
            for (boolean[] probes : watched.keySet())
                for (int at = 0; at < probes.length; at++) if (borrowed.get(probes)[at]) probes[at] = true;
            if (!reached.isEmpty()) write();
        }
        return super.values();
    }

    private void borrow() {
        Set<String> tests = new HashSet<>();
        for (boolean[] probes : watched.keySet())
            for (int at = 0; at < probes.length; at++) {
                if (!probes[at]) continue;
                borrowed.get(probes)[at] = true;
                probes[at] = false;
                (watched.get(probes)[0].equals("test") ? tests : since).add(watched.get(probes)[2]);
            }
        long now = System.currentTimeMillis();
        running.addAll(tests);
        for (String test : running) {
            if (!reached.containsKey(test)) reached.put(test, new TreeSet<String>());
            reached.get(test).addAll(since);
            milliseconds.put(test, milliseconds.getOrDefault(test, 0L) + now - lookedAt);
        }
        lookedAt = now;
        if (tests.isEmpty()) return;
        running = tests;
        since.clear();
    }

    private void write() {
        List<String> lines = new ArrayList<>();
        for (Map.Entry<String, Set<String>> test : reached.entrySet()) {
            StringJoiner files = new StringJoiner(",");
            for (String file : test.getValue()) files.add(file + ":[\"*\"]");
            lines.add("{\"file\":" + test.getKey() + ",\"titles\":[],\"milliseconds\":"
                + milliseconds.get(test.getKey()) + ",\"reached\":{" + files + "}}");
        }
        try {
            Files.write(Paths.get(new File(table).getParent(), "reach-" + UUID.randomUUID()), lines);
        } catch (java.io.IOException failure) {
            // As above.
        }
    }

    /** JaCoCo's agent may start after this one. */
    private static Object jacoco() throws Exception {
        for (int tries = 0; ; tries++) {
            try {
                return Class.forName("org.jacoco.agent.rt.RT").getMethod("getAgent").invoke(null);
            } catch (ReflectiveOperationException notYet) {
                if (tries == 500) throw notYet;
                Thread.sleep(10);
            }
        }
    }

    private static Field field(Object owner, String name) throws NoSuchFieldException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }
}
