export function View({ count, items }: { count: number; items: string[] }) {
  return (
    <ul
      title="list"
      hidden={count === 0}
      onClick={() => count + 1}
    >
      {count > 1 && <b>{count - 1} more</b>}
      Total: {count * 2}
      <li style={{ color: 'red' }}>
        {items.slice(1).map((item) => (
          <i key={`k${item}`}>{item}</i>
        ))}
      </li>
    </ul>
  );
}
