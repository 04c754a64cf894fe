<?xml version="1.0" encoding="UTF-8"?>
<root BTCPP_format="4" main_tree_to_execute="Combat">
  <!-- Its crouch is how it listens, so each Hide is a pause with its horns forward. -->
  <BehaviorTree ID="Calm">
    <Sequence name="lurk">
      <GoToWaypoint/>
      <Wait seconds="3"/>
      <Hide seconds="3"/>
      <NextWaypoint/>
    </Sequence>
  </BehaviorTree>

  <!-- It comes at a noise in short dashes, and lies in wait where the noise was. -->
  <BehaviorTree ID="Alert">
    <Fallback>
      <ReactiveSequence name="investigate">
        <Timeout msec="1600">
          <GoToLead/>
        </Timeout>
        <Sequence>
          <LookAround seconds="2"/>
          <Hide seconds="3"/>
          <ForgetLead/>
        </Sequence>
      </ReactiveSequence>
      <Hide name="listen" seconds="0.7"/>
    </Fallback>
  </BehaviorTree>

  <BehaviorTree ID="Combat">
    <ReactiveFallback>
      <Sequence name="strike and run">
        <Fallback>
          <Guard key="{health}" below="0.5">
            <Cooldown msec="7000">
              <Strike attack="pounce"/>
            </Cooldown>
          </Guard>
          <Strike/>
        </Fallback>
        <!-- One that has thrown its buckets from afar has nothing to run from. -->
        <ForceSuccess>
          <Guard key="{distance_m}" below="4">
            <Timeout msec="1400">
              <Flee distance_m="4.5"/>
            </Timeout>
          </Guard>
        </ForceSuccess>
        <!-- It faces the player and keeps still, which is the lantern's chance. -->
        <Hide name="listen" seconds="0.9"/>
      </Sequence>
      <Cooldown msec="6000">
        <Sequence name="from afar">
          <Guard key="{distance_m}" above="7">
            <AlwaysSuccess/>
          </Guard>
          <Strike attack="bail"/>
        </Sequence>
      </Cooldown>
      <!-- Nearer than it springs from, so that it goes round whatever is in the way of a spring. -->
      <Chase within_m="1.7"/>
      <SubTree ID="Alert"/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
