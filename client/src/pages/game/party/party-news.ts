// What the player is told about the party during play.
import type { Gathering, Party } from '#shared/party';
import type { Play } from '../../../stage/browser-game.ts';
import { element, write } from '../dom.ts';

const LIST = new Intl.ListFormat('en');

export function reportParty(play: Play): void {
  const { session } = play;
  let before = session.party.state;
  const showWait = () => {
    const { state, gathering } = session.party;
    write(
      element('#gathering'),
      state && gathering ? waitText(state, gathering, session.playerId) : '',
    );
  };
  session.on('gathering', showWait);
  const showChange = () => {
    // An invitation is taken before the session knows which of the members it is.
    if (session.playerId === undefined) return;
    const text = changeText(before, session.party.state, session.playerId);
    before = session.party.state;
    if (text) play.say(text);
    showWait();
  };
  session.on('party', showChange);
  session.on('visit', showChange);
}

function waitText(party: Party, { waiting, missing }: Gathering, own?: string): string {
  if (own !== undefined && missing.includes(own)) {
    return `${namesOf(party, waiting)} ${waiting.length > 1 ? 'are' : 'is'} waiting for you at the gate.`;
  }
  const count = `${waiting.length} of ${waiting.length + missing.length}`;
  return `Waiting for ${namesOf(party, missing)} · ${count} at the gate`;
}

function changeText(before?: Party, party?: Party, own?: string): string | undefined {
  if (!party) return before && 'You are no longer in the party.';
  const ids = ({ members }: Party) => members.map(({ id }) => id).filter((id) => id !== own);
  if (before?.id !== party.id) {
    return ids(party).length > 0
      ? `You are in a party with ${namesOf(party, ids(party))}.`
      : undefined;
  }
  const came = ids(party).filter((id) => !ids(before).includes(id));
  const went = ids(before).filter((id) => !ids(party).includes(id));
  const lead = party.lead === own ? 'You lead' : `${namesOf(party, [party.lead])} leads`;
  const lines = [
    came.length > 0 && `${namesOf(party, came)} joined the party.`,
    went.length > 0 && `${namesOf(before, went)} left the party.`,
    party.lead !== before.lead && `${lead} the party now.`,
  ];
  return lines.filter(Boolean).join(' ') || undefined;
}

function namesOf({ members }: Party, ids: string[]): string {
  return LIST.format(
    ids.map((id) => members.find((member) => member.id === id)?.name ?? 'someone'),
  );
}
